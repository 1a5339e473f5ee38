"""The ready component in processes, threads and services, and on disk."""

import json
import os
import pickle
import shutil
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distribution

import pytest
import spacy

from spacy_metaphor import MetaphorError
from spacy_metaphor.runtime.folder import find_model, read_model

TEXT = "Prices soared and the minister attacked the plan."
PRELUDE = f"""
import json, multiprocessing, os, sys, threading
import spacy
TEXT = {TEXT!r}
def scores(doc):
    return [token._.metaphor_score for token in doc]
"""


def scores(doc):
    return [token._.metaphor_score for token in doc]


def run(tmp_path, code):
    """What a new process prints as JSON."""
    script = tmp_path / "script.py"
    script.write_text(PRELUDE + textwrap.dedent(code))
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(find_model("en"), tmp_path / "model")


def from_folder(folder, lang="en"):
    nlp = spacy.blank(lang)
    nlp.add_pipe("metaphor", config={"model_path": str(folder)})
    return nlp


def test_every_entry_point_loads():
    points = distribution("spacy-metaphor").entry_points
    assert len(points) > 10
    assert all(point.load() for point in points)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes_agree_and_use_one_thread_each(nlp, tmp_path, method):
    results = run(
        tmp_path,
        f"""
        @spacy.Language.component("count_threads")
        def count_threads(doc):
            names = [thread.name for thread in threading.enumerate()]
            doc.user_data["threads"] = sum(name.startswith("spacy-metaphor") for name in names)
            return doc

        if __name__ == "__main__":
            multiprocessing.set_start_method({method!r})
            nlp = spacy.blank("en")
            nlp.add_pipe("metaphor")
            nlp.add_pipe("count_threads")
            nlp(TEXT * 30)
            docs = nlp.pipe([TEXT] * 4, n_process=2, batch_size=1)
            print(json.dumps([[scores(doc), doc.user_data["threads"]] for doc in docs]))
        """,
    )
    assert results == [[scores(nlp(TEXT)), 0]] * 4


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_a_service_on_one_core_with_no_network_or_writes(nlp, tmp_path):
    result = run(
        tmp_path,
        """
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        sys.dont_write_bytecode = True
        nlp, events = spacy.blank("en"), []

        def watch(event, args):
            writes = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)
            if writes or event in ("os.mkdir", "socket.connect", "socket.getaddrinfo"):
                events.append([event, str(args[0])])

        sys.addaudithook(watch)
        nlp.add_pipe("metaphor")
        nlp(TEXT * 30)
        print(json.dumps([scores(nlp(TEXT)), events, threading.active_count()]))
        """,
    )
    assert result == [scores(nlp(TEXT)), [], 1]


def test_memory_zone_leaves_no_strings(nlp):
    nlp(TEXT)
    size = len(nlp.vocab.strings)
    for batch in range(3):
        with nlp.memory_zone():
            texts = [f"Word{batch}x{i} attacked the plan." for i in range(20)]
            assert all(doc[1]._.metaphor_score > 0 for doc in nlp.pipe(texts))
    assert len(nlp.vocab.strings) == size


def test_calls_from_several_threads(nlp):
    texts = [TEXT * n for n in range(1, 17)]
    with ThreadPoolExecutor(4) as pool:
        assert list(map(scores, pool.map(nlp, texts))) == list(map(scores, nlp.pipe(texts)))


def test_copies_outlive_the_model_folder(nlp, folder, tmp_path):
    own, expected = from_folder(folder), scores(nlp(TEXT))
    pickled, as_bytes = pickle.dumps(own), own.to_bytes()
    own.to_disk(tmp_path / "saved")
    shutil.rmtree(folder)

    sourced = spacy.blank("en")
    sourced.add_pipe("metaphor", source=spacy.load(tmp_path / "saved"))
    copies = [pickle.loads(pickled), from_folder(folder).from_bytes(as_bytes), sourced]
    for copy in (own, *copies, spacy.load(tmp_path / "saved")):
        assert scores(copy(TEXT)) == expected
    code = f"print(json.dumps(scores(spacy.load({str(tmp_path / 'saved')!r})(TEXT))))"
    assert run(tmp_path, code) == expected


@pytest.mark.parametrize("name", ["encoder.onnx", "tokenizer.json", "heads.npy", "meta.json"])
def test_a_damaged_or_missing_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(MetaphorError, match=f"{name}: the file is damaged"):
        from_folder(folder)(TEXT)
    (folder / name).unlink()
    with pytest.raises(MetaphorError, match=f"it has no {name}"):
        from_folder(folder)(TEXT)


@pytest.mark.parametrize("name", ["encoder.onnx", "tokenizer.json", "heads.npy"])
def test_one_changed_byte_is_found(folder, name):
    data = bytearray((folder / name).read_bytes())
    data[len(data) // 2] ^= 1
    (folder / name).write_bytes(data)
    with pytest.raises(MetaphorError, match=f"{name}: the file is damaged .its checksum"):
        from_folder(folder)(TEXT)


@pytest.mark.parametrize("change", [{"window": 3}, {"max_pieces": 0}, {"weights": None}])
def test_settings_or_heads_that_do_not_fit_are_refused(folder, change):
    model = read_model(folder)
    change = {"weights": model.weights[:, 1:]} if "weights" in change else change
    model.changed(**change).write(folder)
    with pytest.raises(MetaphorError, match="damaged .* not fit"):
        from_folder(folder)(TEXT)


@pytest.mark.parametrize("name", ["config.cfg", "tokenizer", "vocab/strings.json", "meta.json"])
def test_a_damaged_saved_pipeline_is_named(cli, tmp_path, name):
    nlp = spacy.blank("en")
    nlp.add_pipe("metaphor")
    nlp.to_disk(saved := tmp_path / "saved")
    (saved / name).write_bytes((saved / name).read_bytes()[:40])
    result = cli("tag", "--model", saved, "--text", TEXT)
    assert result.code == 1 and "saved: the pipeline is damaged" in result.err


def test_a_wrong_language_newer_format_or_missing_folder(folder):
    with pytest.raises(MetaphorError, match="for the language 'en'"):
        from_folder(folder, "es")("Hola.")
    (folder / "meta.json").write_text('{"format_version": 99}')
    with pytest.raises(MetaphorError, match="upgrade"):
        from_folder(folder)(TEXT)
    with pytest.raises(MetaphorError, match="no such model folder"):
        from_folder(folder / "absent")(TEXT)
