"""Renders the screens, for the offline page and the review server alike."""

import base64
import hashlib
import heapq
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..decisions.log import Decision
from . import charts, controls, wording
from .accuracy import Accuracy
from .correction import MIN_PASSAGES
from .findings import Findings, Group, Groups
from .lines import CONTENT, EXPRESSION, FUNCTION, UNASSIGNED
from .search import Query

TITLE = "Metaphor report"
#: The page's tables show this many of a grouping's groups. The workbook has them all.
MAX_GROUPS_SHOWN = 60
_SCRIPTS = {
    False: ("base", "lines", "texts", "charts", "sheets", "offline", "start"),
    True: ("base", "lines", "texts", "charts", "online", "review", "fields", "start"),
}


def _link(query: Query, **more: str) -> str:
    return "#lines?" + urlencode({**query, **more})


def _shown(split: Groups) -> list[Group]:
    largest = heapq.nlargest(MAX_GROUPS_SHOWN, split.groups, lambda group: group.words)
    return sorted(largest, key=lambda group: group.number)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        extensions=["jinja2.ext.do"],
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    numbers = (wording.figure, wording.percent, wording.counted, wording.interval)
    environment.filters |= {each.__name__: each for each in numbers} | {"whole": "{:,}".format}
    environment.filters["link"] = _link
    environment.globals |= {"charts": charts, "shown": _shown, "zip": zip, "NOUNS": wording.NOUNS}
    environment.globals |= {"EXPRESSION": EXPRESSION, "CONTENT": CONTENT, "FUNCTION": FUNCTION}
    environment.globals |= {"UNASSIGNED": UNASSIGNED, "MIN_PASSAGES": MIN_PASSAGES}
    environment.globals["VIVIDNESS"] = controls.VIVIDNESS
    return environment


class Pages:
    """With `live`, the pages are the review server's: they fetch their lines, and can decide."""

    def __init__(
        self, findings: Findings, live: bool = False, workbook: Path | None = None
    ) -> None:
        self.findings, self.corpus, self.live = findings, findings.corpus, live
        self.accuracy, self.workbook = Accuracy(findings), workbook
        #: The screens that hold figures: for each one's name, its title.
        self.figure_screens = {
            "overview": "Overview",
            **{f"by-{n}": f"By {split.name}" for n, split in enumerate(findings.splits, 1)},
            **({"words": "Words"} if findings.unit == EXPRESSION else {}),
            "accuracy": "Accuracy",
            "methods": "Methods",
        }

    def _template(self, name: str, **context: Any) -> Iterable[str]:
        findings = self.findings
        shared = {"pages": self, "findings": findings, "corpus": self.corpus, "unit": findings.unit}
        shared |= {"accuracy": self.accuracy, "live": self.live, "whole": findings.whole}
        return _environment().get_template(f"{name}.html").generate(**shared, **context)

    def screen(self, name: str) -> Markup:
        """Every value in it is escaped."""
        context: dict[str, Any] = {}
        if name.startswith("by-"):
            name, context["split"] = "split", self.findings.splits[int(name[3:]) - 1]
        elif name == "overview" and self.findings.unit != EXPRESSION:
            name = "words"
        elif name == "methods":
            context["paragraph"] = wording.methods_paragraph(self.accuracy)
        return Markup("".join(self._template(name, **context)))

    def part_of(self, decision: Decision) -> int:
        return next(iter(self.corpus.parts_under(decision)))

    def whole(self, title: str, warnings: Sequence[str], **context: Any) -> Iterable[str]:
        """The page, in pieces. It may run only its own script."""
        folder = files(__package__) / "templates"
        script = "\n".join((folder / f"{n}.js").read_text("utf-8") for n in _SCRIPTS[self.live])
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        fields = list(controls.fields(self.corpus))
        settings = {
            "unit": self.findings.unit,
            "fields": [field._asdict() for field in fields],
            "columns": list(controls.export_columns(self.corpus).items()),
            "provenance": self.corpus.facts.tools(),
            "nouns": wording.NOUNS,
        }
        context |= {"title": title, "warnings": warnings, "fields": fields, "settings": settings}
        return self._template("page", script=Markup(script), script_digest=digest, **context)
