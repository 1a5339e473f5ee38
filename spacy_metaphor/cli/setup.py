"""`spacy-metaphor setup`"""

from pathlib import Path
from typing import Annotated

import typer

from ..senses.install import install_wordnet
from ..senses.lemmatizer import install_lemmatizer
from ..senses.storage import data_folder


def command(
    lang: Annotated[str, typer.Argument(help="en or es.")],
    wordnet: Annotated[
        list[Path] | None,
        typer.Option(
            help="A WN-LMF file or archive of omw-en or omw-es, in place of the download. "
            "Repeat it to give both: Spanish builds on English."
        ),
    ] = None,
    pipeline: Annotated[
        str | None,
        typer.Option(
            help="The spaCy pipeline for lemmas: a package name or a folder. "
            "By default en_core_web_sm or es_core_news_md."
        ),
    ] = None,
) -> None:
    """Install the wordnet and the spaCy pipeline that senses need."""
    typer.echo(f"Lemmas and parts of speech: {install_lemmatizer(lang, pipeline)}")
    installed = install_wordnet(lang, wordnet or [])
    typer.echo(f"Wordnets installed in {data_folder()}: {', '.join(installed)}")
