"""Shares work between the calling thread and a pool of helpers.

The caller works rather than waits. So no more threads run than there are cores, a single task
never changes thread, and no thread has to be woken for each task.
"""

import multiprocessing
import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, cached_property
from threading import Lock
from typing import Any


@cache
def _usable_cores() -> int:
    from loky import cpu_count

    return cpu_count()


def default_threads() -> int:
    """The cores that affinity and the container's quota allow; one inside a worker process."""
    return 1 if multiprocessing.parent_process() else _usable_cores()


@cache
def _pool(threads: int, process_id: int) -> ThreadPoolExecutor:
    """One pool per process, because a pool inherited through fork has no threads and hangs."""
    return ThreadPoolExecutor(threads, thread_name_prefix="spacy-metaphor")


class Task:
    """Run by the first thread to reach it. If it fails in a helper, the caller runs it again."""

    def __init__(self, work: Callable[[Any], Any], argument: Any) -> None:
        self.work, self.argument, self.done, self._lock = work, argument, False, Lock()

    def run(self) -> Any:
        with self._lock:
            if not self.done:
                self._result, self.done = self.work(self.argument), True
        return self._result


class Team:
    """One caller's queue of tasks, served by `threads` threads, the caller among them."""

    def __init__(self, threads: int | None) -> None:
        self._threads = threads
        self._queue: deque[Task] = deque()
        self._helpers: list[Future[None]] = []

    @cached_property
    def threads(self) -> int:
        """Found late: counting the cores takes longer than tagging a sentence."""
        return self._threads or default_threads()

    def start(self, work: Callable[[Any], Any], argument: Any) -> Task:
        self._queue.append(task := Task(work, argument))
        if len(self._queue) > 1 and (size := self.threads - 1):
            self._helpers = [helper for helper in self._helpers if not helper.done()]
            if len(self._helpers) < size:
                self._helpers.append(_pool(size, os.getpid()).submit(self._help))
        return task

    def result(self, task: Task) -> Any:
        while not task.done and self._run_next():
            pass
        return task.run()

    def cancel(self) -> None:
        """Drop the tasks that have not begun."""
        self._queue.clear()

    def _run_next(self) -> bool:
        try:
            task = self._queue.popleft()
        except IndexError:
            return False
        task.run()
        return True

    def _help(self) -> None:
        while self._run_next():
            pass
