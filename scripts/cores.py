"""Simulate a run on more cores than this machine has, from the record of its tasks that PEGSOL_TASKS asks for."""

import heapq
import itertools
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

# Seconds from a fork until another core begins one of its tasks: about what it takes to wake a thread.
WAKING = 20e-6


@dataclass
class Task:
    """Stretches of work on one core, in seconds, with a fork between each two."""

    stretches: deque[float] = field(default_factory=deque)
    forks: deque["Fork"] = field(default_factory=deque)
    parent: "Fork | None" = None


@dataclass
class Fork:
    """Tasks that begin in order, so many at once. The task that forked them goes on when all have ended."""

    owner: Task
    at_once: int
    waiting: deque[Task] = field(default_factory=deque)
    running: int = 0


def read(lines: Iterable[str], seconds: float) -> Task:
    """The run as a tree. What the record leaves out of the `seconds` that the process took is serial."""
    root = Task()
    task, fork, before = root, None, 0.0
    for word, number, nanoseconds in map(str.split, lines):
        now = int(nanoseconds) / 1e9
        # The time from a fork to its first task counts as that task's.
        if fork is None:
            task.stretches.append(now - before)
            before = now
        if word == "fork":
            fork = Fork(task, int(number))
            task.forks.append(fork)
        elif word != "end":
            parent = fork or task.parent
            assert parent is not None, "the record begins inside a fork"
            task, fork = Task(parent=parent) if word == "task" else parent.owner, None
            parent.waiting.extend([task] if word == "task" else [])
    root.stretches[0] += max(seconds - before, 0)
    return root


def simulate(root: Task, cores: int) -> float:
    """The seconds that the run takes if an idle core always takes a task of the oldest fork that has one."""
    order = itertools.count()
    events = [(root.stretches.popleft(), next(order), root)]
    forks: list[Fork] = []
    idle, now = cores - 1, 0.0

    def run(task: Task, delay: float = 0.0) -> None:
        heapq.heappush(events, (now + delay + task.stretches.popleft(), next(order), task))

    def begin(fork: Fork, delay: float = 0.0) -> None:
        fork.running += 1
        run(fork.waiting.popleft(), delay)

    while events:
        now, _, task = heapq.heappop(events)
        if task.forks:
            forks.append(task.forks.popleft())
            begin(forks[-1])
        elif fork := task.parent:
            fork.running -= 1
            if fork.waiting:
                begin(fork)
            elif fork.running == 0:
                run(fork.owner)
            else:
                idle += 1
        forks = [fork for fork in forks if fork.waiting]
        for fork in forks:
            while idle and fork.waiting and fork.running < fork.at_once:
                idle -= 1
                begin(fork, WAKING)
    return now
