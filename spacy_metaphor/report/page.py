"""Renders the findings as one HTML file that needs nothing else."""

import base64
import hashlib
import heapq
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from . import charts
from .findings import Findings, Group, Split

#: The page's tables show this many of a grouping's groups. The workbook has them all.
MAX_GROUPS_SHOWN = 60
MAX_FAMILIES_SHOWN = 40


def _figure(value: float) -> str:
    return f"{value:.2f}" if 0 < value < 0.95 else f"{value:,.1f}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _shown(split: Split) -> list[Group]:
    largest = set(heapq.nlargest(MAX_GROUPS_SHOWN, split.groups, lambda group: group.sums.words))
    return [group for group in split.groups if group in largest]


def _timeline(split: Split) -> charts.Timeline | None:
    periods = [group for group in split.groups if group.position is not None]
    return charts.Timeline(periods) if len(periods) > 2 else None


def render(findings: Findings, **context: Any) -> Iterator[str]:
    """The page, in pieces. Every value is escaped, and the page may run only its own script."""
    environment = Environment(
        loader=PackageLoader(__package__),
        extensions=["jinja2.ext.do"],
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters |= {"figure": _figure, "counted": _counted, "whole": "{:,}".format}
    environment.globals |= {"charts": charts, "shown": _shown, "timeline": _timeline}
    environment.globals["max_families"] = MAX_FAMILIES_SHOWN
    script = (files(__package__) / "templates" / "report.js").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return environment.get_template("report.html").generate(
        findings=findings, script=Markup(script), script_digest=digest, **context
    )
