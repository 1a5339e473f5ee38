"""`spacy-metaphor lexicon`"""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import say
from ..senses.lexicon import lexicon_path, read_sheet, write_sheet


def command(
    lang: Annotated[str, typer.Argument(help="The language's code, such as en.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="An .xlsx or .csv file.")],
) -> None:
    """Save the model-labelled lexicon of meanings as a sheet, to edit for `tag --lexicon`."""
    write_sheet(output, read_sheet(lexicon_path(lang)))
    say(f"Wrote {output}. After editing it, run: spacy-metaphor tag --lexicon {output} ...")
