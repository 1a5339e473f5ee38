"""Options that several subcommands share."""

from pathlib import Path
from typing import Annotated

import typer

Lang = Annotated[
    str | None, typer.Option(help="Language code. Default: the model's; else the text's, or en.")
]
Model = Annotated[
    Path | None,
    typer.Option(help="An exported model or a saved pipeline. Default: the bundled model."),
]
JsonOutput = Annotated[Path | None, typer.Option("--output", "-o", help="Also write JSON here.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace a model that is there.")]
GpuId = Annotated[int, typer.Option(help="The GPU for torch models; -1 for the CPU.")]
By = Annotated[
    list[str] | None,
    typer.Option(help="Group by a column, or by date, year, quarter, month, week or day."),
]
Near = Annotated[
    list[str] | None,
    typer.Option(help='Keep metaphors whose sentence has a topic word: "cancer, tumour, chemo*".'),
]
FamilySheet = Annotated[
    Path | None, typer.Option(help="Your own sheet of families, with columns lemma and family.")
]
DateColumn = Annotated[str | None, typer.Option(help="The column of dates, if it is not obvious.")]
DateOrder = Annotated[
    str | None, typer.Option(help="dmy if 01/02/2024 is in February; mdy if it is in January.")
]
Topic = Annotated[
    list[str] | None, typer.Option(help="Keep the expressions about this topic, such as Illness.")
]
Family = Annotated[
    list[str] | None, typer.Option(help="Keep the expressions from this family, such as War.")
]
