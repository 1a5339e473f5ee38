"""Tables 1 to 8 of Bizzoni and Ghanimifard (2018)."""

from pathlib import Path
from typing import Annotated

import typer

from spacy_metaphor.errors import InputError, require_extra

from .report import collect, write_report
from .runs import Runs


def main(
    plan: Annotated[Path, typer.Argument(help="The models and tables: configs/tables.yml.")],
    corpus: Annotated[Path, typer.Argument(help="A folder with train, dev and test.spacy.")],
    report: Annotated[Path, typer.Argument(metavar="OUT.md", help="The report to write.")],
    ratings: Annotated[Path, typer.Option(help="The concreteness ratings.")],
    vectors: Annotated[str, typer.Option(help="A pipeline with word vectors.")] = "en_core_web_lg",
    runs: Annotated[Path, typer.Option(help="Where finished runs are kept.")] = Path(
        "training/tables"
    ),
    seeds: Annotated[int, typer.Option(min=1, help="How often to train each model.")] = 3,
    epochs: Annotated[
        int | None, typer.Option(min=1, help="Another limit for Tables 2 to 7.")
    ] = None,
    table: Annotated[list[int] | None, typer.Option(help="Only this table. Repeatable.")] = None,
) -> None:
    """Run the tables of the BiLSTM and bigram paper. Finished runs are not repeated."""
    require_extra("train", "Reproducing the tables")
    if report.suffix.lower() != ".md":
        raise InputError(report, None, "the report's name must end in .md")
    figures = collect(Runs(plan, corpus, runs, vectors, ratings, epochs), seeds, table or ())
    write_report(figures, report)
    print(f"Wrote {report}")
