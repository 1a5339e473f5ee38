from threading import Barrier, get_ident

import pytest

from spacy_metaphor.runtime.threads import Team


def test_a_single_task_stays_in_the_calling_thread():
    team = Team(4)
    assert team.result(team.start(lambda _: get_ident(), None)) == get_ident()


def test_the_caller_and_its_helpers_work_at_once():
    team, together = Team(3), Barrier(3, timeout=30)
    tasks = [team.start(lambda _: (together.wait(), get_ident())[1], None) for _ in range(6)]
    threads = set(map(team.result, tasks))
    assert len(threads) == 3 and get_ident() in threads


@pytest.mark.parametrize("threads", [1, 4])
def test_each_task_runs_once_and_errors_reach_the_caller(threads):
    team, calls = Team(threads), []
    tasks = [team.start(lambda n: calls.append(n) or -n, n) for n in range(500)]
    assert list(map(team.result, tasks)) == [-n for n in range(500)]
    assert sorted(calls) == list(range(500))
    with pytest.raises(ZeroDivisionError):
        list(map(team.result, [team.start(lambda n: 1 / n, n) for n in range(-20, 20)]))
