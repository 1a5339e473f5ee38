from types import SimpleNamespace

import pytest

from spacy_metaphor.errors import InputError
from spacy_metaphor.io.document import Document, Note
from spacy_metaphor.io.files import find_files
from spacy_metaphor.io.inputs import Inputs


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """What the readers make of a path, or of a new file with this name and content."""
    folder = tmp_path_factory.mktemp("inputs")

    def run(path, content=None, **options):
        if content is not None:
            path = folder / path
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        entries = list(Inputs(find_files([path]), **options))
        documents = [entry for entry in entries if isinstance(entry, Document)]
        return SimpleNamespace(
            texts=[document.text for document in documents],
            meta=[document.meta for document in documents],
            notes="\n".join(entry for entry in entries if isinstance(entry, Note)),
            problems="\n".join(str(entry) for entry in entries if isinstance(entry, InputError)),
        )

    return run
