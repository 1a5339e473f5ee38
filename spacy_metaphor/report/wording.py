"""Numbers as people read them, and the methods paragraph that is written from them."""

from collections.abc import Iterator

from ..decisions.log import ACCEPTED, REJECTED
from .accuracy import Accuracy
from .findings import Findings, Rate
from .lines import CONTENT, EXPRESSION, FUNCTION
from .search import select

NOUNS = {
    EXPRESSION: "expression",
    CONTENT: "content-word metaphor",
    FUNCTION: "function-word metaphor",
    "word": "metaphorical word",
}


def figure(value: float) -> str:
    return f"{value:.2f}" if 0 < value < 0.95 else f"{value:,.1f}"


def percent(share: float) -> str:
    return f"{share:.0%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def interval(rate: Rate, is_share: bool = False) -> str:
    if rate.low is None or rate.high is None:
        return "no interval"
    return "–".join(map(percent if is_share else figure, (rate.low, rate.high)))


def stated(rate: Rate, is_share: bool = False) -> str:
    value = percent(rate.value) if is_share else f"{figure(rate.value)} per 1,000 words"
    return value if rate.high is None else f"{value} (95% CI {interval(rate, is_share)})"


def tally(findings: Findings) -> str:
    """The main figure in one line."""
    total = findings.total(findings.unit)
    found = (
        f"{counted(total.lines, NOUNS[findings.unit])}, {figure(total.rate.value)} per 1,000 words"
    )
    return f"{found}; corrected, {stated(total.corrected)}." if total.corrected else f"{found}."


def _sentences(accuracy: Accuracy) -> Iterator[str]:
    findings, corpus = accuracy.findings, accuracy.corpus
    noun, total = NOUNS[corpus.unit], findings.total(corpus.unit)
    size = f"{counted(findings.whole.texts, 'text')} ({counted(findings.whole.words, 'word')})"
    yield f"We tagged {size} using {corpus.facts.tools()}."
    if corpus.unit == EXPRESSION:
        yield "The model marks metaphorical expressions, each with a topic and a source family."
    else:
        yield "The model marks metaphorical words, whose source families come from a word list."
    yield from findings.warnings()
    accepted, rejected = (
        len(select(corpus, corpus.rows, {**total.query, "status": status}))
        for status in (ACCEPTED, REJECTED)
    )
    if accepted or rejected:
        yield f"We accepted, changed or added {accepted:,} of them, and rejected {rejected:,}."
    yield f"This gave {counted(total.lines, noun)}, or {stated(total.rate)}."
    yield "Intervals are score intervals with the text as the unit of sampling."
    if not total.corrected:
        yield "The rates are not corrected for the model's errors."
        return
    coders = {coder for passage in accuracy.sample.tolist() for coder in corpus.checkers[passage]}
    who = {1: "One coder", 2: "Two coders"}.get(len(coders), f"A team of {len(coders)} coders")
    yield (
        f"{who} checked a simple random sample of {accuracy.passages:,} of the "
        f"{accuracy.all_passages:,} passages ({counted(accuracy.words, 'word')}) in full, with the "
        "model's marks in view."
    )
    for name, share in zip(("precision", "recall"), accuracy.scores(), strict=True):
        if share.rate:
            yield f"The model's {name} on it was {stated(share.rate, True)}."
    for agreement in accuracy.agreements:
        for measure in agreement.measures[:1]:
            both = counted(agreement.passages, "passage")
            kappas = [
                f"{m.kappa:.2f} for {m.name}" for m in agreement.measures if m.kappa is not None
            ]
            yield (
                f"On {both} that two coders checked independently, their F1 was {measure.share:.2f}"
                + f" and Cohen's kappa was {', '.join(kappas)}" * bool(kappas)
                + "."
            )
    yield (
        "From the model's own marks and this sample alone, we corrected the rates by "
        "prediction-powered inference (Angelopoulos et al., 2023), within each group and with "
        f"texts as clusters. The corrected rate is {stated(total.corrected)}."
    )


def methods_paragraph(accuracy: Accuracy) -> str:
    return " ".join(_sentences(accuracy))
