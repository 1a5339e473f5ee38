"""`spacy-metaphor setup`"""

from pathlib import Path
from typing import Annotated

import typer

from ..senses.install import install_wordnet
from ..senses.lemmatizer import install_lemmatizer
from ..senses.storage import data_folder
from ..senses.wordnet import wordnet_languages


def command(
    lang: Annotated[str, typer.Argument(help=f"One of {', '.join(wordnet_languages())}.")],
    wordnet: Annotated[
        list[Path] | None,
        typer.Option(
            help="A WN-LMF file or archive, such as omw-en, in place of the download. "
            "Repeat it to give two: other languages build on English."
        ),
    ] = None,
    pipeline: Annotated[
        str | None,
        typer.Option(
            help="The spaCy pipeline for lemmas: a package name or a folder. "
            "By default the language's own, such as en_core_web_sm."
        ),
    ] = None,
) -> None:
    """Install the wordnet and the spaCy pipeline that senses need."""
    typer.echo(f"Lemmas and parts of speech: {install_lemmatizer(lang, pipeline)}")
    installed = install_wordnet(lang, wordnet or [])
    typer.echo(f"Wordnets installed in {data_folder()}: {', '.join(installed)}")
