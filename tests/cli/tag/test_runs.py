import multiprocessing
import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from spacy_metaphor.jobs import journal, workers
from spacy_metaphor.jobs.tagging import Tagger

posix = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals and limits")


@contextmanager
def after_batch(count, action):
    """Calls `action` when `count` batches are saved. Gives the list of saved batches' sizes."""
    sizes, add = [], journal.Journal.add

    def add_and_act(self, result):
        add(self, result)
        sizes.append(result.size)
        if len(sizes) == count:
            action()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(journal.Journal, "add", add_and_act)
        yield sizes


def interrupt():
    raise KeyboardInterrupt


@pytest.fixture
def expected(tag, posts):
    return tag(posts, "--jsonl").out


@pytest.fixture
def unfinished(tag, posts):
    with after_batch(3, interrupt):
        result = tag(posts, "-o", "out.jsonl")
    assert result.code and "The same command resumes it" in result.err
    assert sorted(os.listdir()) == ["out.jsonl.partial", "posts.csv"]


def finish(tag, *options):
    """The output after one more run, and the number of documents which that run tagged."""
    with after_batch(0, None) as sizes:
        result = tag("posts.csv", "-o", "out.jsonl", *options)
    assert result.code == 0, result.err
    assert not Path("out.jsonl.partial").exists()
    return Path("out.jsonl").read_text("utf-8"), sum(sizes)


@posix
def test_a_killed_run_resumes(tag, expected):
    with after_batch(4, lambda: os.kill(os.getpid(), signal.SIGKILL)):
        run = multiprocessing.get_context("fork").Process(
            target=tag, args=["posts.csv", "-o", "out.jsonl", "--processes", 1]
        )
        run.start()
    run.join()
    assert run.exitcode == -signal.SIGKILL and not Path("out.jsonl").exists()
    assert finish(tag) == (expected, 40)


@posix
@pytest.mark.parametrize("batches, limit", [(2, 20_000), (12, 5_000)])
def test_a_full_disk_loses_nothing(tag, expected, batches, limit):
    import resource

    Path("out.jsonl").write_text("earlier")
    soft, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    try:
        with after_batch(
            batches, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, hard))
        ) as saved:
            result = tag("posts.csv", "-o", "out.jsonl")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, (soft, hard))
    assert result.code == 1 and "The same command resumes it" in result.err
    assert Path("out.jsonl").read_text() == "earlier"
    assert finish(tag) == (expected, 60 - sum(saved))


def test_an_output_that_cannot_be_replaced_is_not_tagged_again(tag, expected, monkeypatch):
    def locked(draft, path):
        raise PermissionError(13, "The file is being used by another process")

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", locked)
        result = tag("posts.csv", "-o", "out.jsonl")
    assert result.code == 1 and "if another program has it open, close it" in result.err
    assert finish(tag) == (expected, 0)


def test_a_changed_run_does_not_resume(tag, posts, expected, unfinished, make_model, tmp_path):
    def refusal(*options):
        result = tag(posts, "-o", "out.jsonl", *options)
        assert result.code == 1 and "--restart" in result.err
        return result.err

    assert "the model changed" in refusal("--model", make_model(tmp_path / "new", "en", ["we"]))
    assert "the options changed" in refusal("--threshold", 0.2)
    posts.write_text((before := posts.read_text()).replace("59 times", "58 times"))
    assert "the input changed" in refusal()
    posts.write_text(before)
    assert finish(tag) == (expected, 45)


@posix
def test_unfinished_work_is_for_its_owner_only(unfinished):
    paths = [folder := Path("out.jsonl.partial"), *folder.rglob("*")]
    assert [path.stat().st_mode & 0o077 for path in paths] == [0, 0]


def test_a_filter_may_change_when_a_run_resumes(tag, posts, unfinished):
    assert finish(tag, "--family", "Water") == (tag(posts, "--jsonl", "--family", "Water").out, 45)


def test_restart(tag, expected, unfinished):
    assert finish(tag, "--restart") == (expected, 60)


def test_two_runs_cannot_share_an_output(tag, unfinished):
    with journal.open_journal(Path("out.jsonl")):
        assert "another run is writing" in tag("posts.csv", "-o", "out.jsonl").err


def test_a_users_folder_is_never_taken_for_ours(tag, posts):
    Path("out.jsonl.partial").mkdir()
    (notes := Path("out.jsonl.partial/notes.txt")).touch()
    assert "in the way" in tag(posts, "-o", "out.jsonl").err and notes.exists()


def test_a_document_that_breaks_the_pipeline_is_listed(tag, posts, monkeypatch):
    pieces = Tagger._pieces
    monkeypatch.setattr(Tagger, "_pieces", lambda *a: 1 / 0 if a[1].id == "007" else pieces(*a))
    result = tag(posts, "-o", "out.jsonl")
    assert result.code == 3 and "posts.csv, line 9: tagging failed" in result.err
    assert len(Path("out.jsonl").read_text().splitlines()) == 59


def test_spawned_processes_give_the_same_output(tag, expected, monkeypatch):
    monkeypatch.setattr(Tagger, "__call__", None)
    assert finish(tag, "--processes", 2) == (expected, 60)


@posix
def test_a_cluster_survives_the_loss_of_a_worker(tag, expected, monkeypatch, tmp_path, model):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "dashboard": False}
    with distributed.SpecCluster(
        scheduler={"cls": distributed.Scheduler, "options": local}
    ) as cluster:
        address = cluster.scheduler_address
        start = [sys.executable, "-m", "dask", "worker", address, "--nthreads", "1", "--no-nanny"]
        start += ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        start += ["--local-directory", tmp_path / "workers"]
        processes = [subprocess.Popen(start, cwd=tmp_path) for _ in range(2)]
        try:
            with distributed.Client(cluster, set_as_default=False) as client:
                client.wait_for_workers(2, timeout=200)
                pids = client.run(os.getpid)

            def kill_a_worker():

                busy = max(cluster.scheduler.workers.values(), key=lambda w: len(w.processing))
                os.kill(pids[busy.address], signal.SIGKILL)

            monkeypatch.setattr(Tagger, "__call__", None)
            with after_batch(1, kill_a_worker) as sizes:
                result = tag("posts.csv", "-o", "out.jsonl", "--scheduler", address)
            assert result.code == 0, result.err
            assert (Path("out.jsonl").read_text("utf-8"), sum(sizes)) == (expected, 60)
            assert {process.poll() for process in processes} == {None, -signal.SIGKILL}

            with monkeypatch.context() as patch:
                patch.setattr(Tagger, "fingerprint", "another")
                assert "A worker has another model" in tag("posts.csv", "--scheduler", address).err

            with after_batch(1, cluster.close):
                result = tag("posts.csv", "-o", "out.jsonl", "--scheduler", address)
            assert "The same command resumes it" in result.err and f"{address} failed" in result.err
        finally:
            for process in processes:
                process.kill()
                process.wait()


def test_a_scheduler_that_is_not_there(tag, posts, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        result = tag(posts, "--scheduler", f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    assert result.code == 1 and "Cannot reach a Dask scheduler" in result.err
