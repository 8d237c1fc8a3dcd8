"""Runs the recursion layer by layer on every core, then reads off the decisions that the policy can reach."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib import import_module
from itertools import pairwise
from queue import SimpleQueue

import numpy as np

from engine.arrays import Flags, Floats, Ints
from engine.branching import answered, branches, empty_row, one_of_each_class
from engine.constraints import options
from engine.exact import kernels
from engine.exact.bank import Scratch, Shape, lay_out, scratch_for, shape_of, solving_cost
from engine.model import Answers, Model
from engine.outlook import Forecaster
from engine.plan import OFF_TABLE, STOP, Plan, answer_codes, answer_keys
from engine.policy import default_thresholds
from engine.progress import Progress, silent

_MOST_PATTERNS = 300_000
_SLOWDOWN_UNCOMPILED = 1_000
_UNCOMPILED_SECONDS = 0.25
_CHUNK_SECONDS = 0.1
_BATCH_CELLS = 4_000_000


@dataclass(frozen=True)
class Size:
    """What an exact solve needs. Seconds are predicted from counts, for two cores of an AMD EPYC."""

    shape: Shape
    layer_seconds: list[float]
    shared_bytes: float
    thread_bytes: float

    @property
    def seconds(self) -> float:
        return sum(self.layer_seconds)

    @property
    def tiny(self) -> bool:
        """Solved sooner by the interpreter than numba could be imported."""
        return self.seconds * _SLOWDOWN_UNCOMPILED <= _UNCOMPILED_SECONDS

    def fits(self, seconds: float, memory: float) -> bool:
        return self.tiny or (
            self.seconds <= seconds
            and self.shared_bytes + self.thread_bytes <= memory
            and self.shape.patterns <= _MOST_PATTERNS
        )


def size_of(model: Model, horizon: int | None = None) -> Size:
    shape = shape_of(model, horizon or model.most)
    classes, outcomes = len(shape.cells) - 1, float(model.outcomes.mean())
    states, levels, totals = model.n_states, model.n_levels, float(model.spans.sum() + 1)
    width = np.dtype(shape.dtype).itemsize
    banded = model.cuts is not None
    stops = solving_cost(model) > 0
    seconds = []
    for size, (selections, cells) in enumerate(zip(shape.selections[-1], shape.cells[-1], strict=True)):
        picked = min(size, classes)
        # Nanoseconds on one core.
        per_selection = 3.0 * classes + 60 * picked
        per_cell = picked * (0.3 if outcomes == 2 else 0.4 * outcomes)
        if size == shape.top and shape.endgame:
            tries = (classes - picked + 1) * states * (states - 1) / 2
            per_selection += 30 * tries
            per_cell += 0.05 * width * tries
        elif size == shape.top or (stops and size >= model.rules.least):
            per_selection += states * (8 * picked + 8 * levels)
            per_cell += states * (0.03 * width * (2 + levels) + 0.6 * levels * banded)
            if banded:
                left = 1 - size / model.n_items
                per_selection += states * totals * (0.25 * model.n_items * outcomes * left**2 + levels**2)
        seconds.append((selections * per_selection + cells * per_cell) / 2e9)
    stored = shape.cells[-1][:-1] or [0.0]
    scratch = shape.largest_table * (states + 5) + totals * states * (levels + 2)
    return Size(shape, seconds, width * (sum(stored) - max(stored)), width * (max(stored) + scratch))


class Solver:
    """Holds the values of every set of answers once `solve` has run."""

    def __init__(self, model: Model, size: Size, memory: float) -> None:
        self._model, self._size, self._shape = model, size, size.shape
        self._bank = lay_out(model, size.shape)
        self._forecaster = Forecaster(model)
        self._kernels = kernels if size.tiny else import_module("engine.exact.compiled")
        affordable = int((memory - size.shared_bytes) // size.thread_bytes)
        threads = 1 if size.tiny else max(1, min(os.cpu_count() or 1, affordable))
        self._scratches = [scratch_for(self._bank, size.shape) for _ in range(threads)]
        self._layers = np.full(self._bank.layer_start[-1], kernels.NEVER, size.shape.dtype)

    def solve(self, progress: Progress = silent) -> "Solver":
        done = 0.0
        with ThreadPoolExecutor(len(self._scratches)) as pool:
            for size in range(self._shape.top, 0, -1):
                share = self._size.layer_seconds[size] / self._size.seconds
                for step in self._sweep(pool, size):
                    progress(done + share * step)
                done += share
        return self

    def _sweep(self, pool: ThreadPoolExecutor, size: int) -> Iterator[float]:
        starts = self._bank.layer_start
        layer, parents = self._layers[starts[size] :], self._layers[starts[size - 1] : starts[size]]
        selections, seconds = int(self._bank.selections[-1, size]), self._size.layer_seconds[size]
        chunks = 1 if seconds < 0.002 else min(selections, max(16, int(seconds / _CHUNK_SECONDS)))
        # Selections share parents, so each thread lowers a copy of its own.
        scratches = self._scratches[:chunks]
        copies = [parents, *(parents.copy() for _ in scratches[1:])]
        idle: SimpleQueue[tuple[Scratch, Floats]] = SimpleQueue()
        for workspace in zip(scratches, copies, strict=True):
            idle.put(workspace)

        def run(ranks: tuple[int, int]) -> float:
            scratch, own = workspace = idle.get()
            try:
                self._kernels.sweep(self._bank, scratch, size, *ranks, layer, own)
            finally:
                idle.put(workspace)
            return ranks[1] / selections

        yield from pool.map(run, pairwise(selections * chunk // chunks for chunk in range(chunks + 1)))
        for copy in copies[1:]:
            np.minimum(parents, copy, out=parents)

    @property
    def value(self) -> float:
        """The least expected loss."""
        start = empty_row(self._model)
        asking, stopping = self._values(start, 0)[0], self._probe(start, stopping=True)[0, 1]
        return float(min(asking, stopping) if options(self._model, start).may_stop[0] else asking)

    def plan(self, after: Answers | None = None) -> Plan:
        """The decisions reached from the start, and from `after`, where the policy itself may never come."""
        model, codes = self._model, answer_codes(self._model)
        rows = empty_row(model)
        keys, decisions = [], []
        for size in range(model.most):
            if after and len(after) == size and None not in after.values():
                rows = np.vstack([rows, model.row(after)])
            rows = rows[np.unique(answer_keys(codes, rows), return_index=True)[1]]
            rows = rows[~options(model, rows).must_stop]
            # Rows with the same items share the work of pricing a stop.
            rows = rows[answer_keys(codes, np.minimum(rows, 0)).argsort(kind="stable")]
            items = self._decide(rows, size)
            keys.append(answer_keys(codes, rows[items != OFF_TABLE]))
            decisions.append(items[items != OFF_TABLE])
            rows, items = rows[items >= 0], items[items >= 0]
            which, outcomes = branches(model, items)
            rows = answered(rows[which], items[which], outcomes)
        return Plan.of(model, default_thresholds(model, model.rules.cost), keys, decisions)

    def _decide(self, rows: Ints, size: int) -> Ints:
        """Of equally good decisions, stopping comes first."""
        model = self._model
        chance, stop = self._probe(rows, stopping=True).T
        asking = self._values_of_asking(rows, size)
        tolerance = 2e-7 if self._shape.dtype == np.float32 else 1e-13
        good_enough = asking.min(axis=1) + chance * tolerance * max(1, model.loss.max())
        items = self._break_ties(rows, asking <= good_enough[:, None])
        items[options(model, rows).may_stop & (stop <= good_enough)] = STOP
        # Answers that cannot happen, or that break the rules, have no values to go by.
        items[(chance == 0) | (good_enough > kernels.NEVER / 2)] = OFF_TABLE
        return items

    def _break_ties(self, rows: Ints, tied: Flags) -> Ints:
        """The earliest item, though one that is always asked comes last.

        With free questions, a useless one ties with the best and delays the end: the most informative wins.
        """
        model = self._model
        merit = np.full(rows.shape, 1000.0)
        merit[:, model.held_back] /= 2
        if self._bank.cost == 0 and model.least < model.most:
            doubtful = np.flatnonzero(tied.sum(axis=1) > 1)
            for batch in self._forecaster.batches(doubtful):
                merit[batch] += self._forecaster.outlook(rows[batch]).gains.round(9)
        items: Ints = (tied * merit).argmax(axis=1)
        return items

    def _values_of_asking(self, rows: Ints, size: int) -> Floats:
        model = self._model
        values = np.full(rows.shape, np.inf)
        parents, items = np.nonzero(options(model, rows).allowed & one_of_each_class(model, rows))
        batch = max(1, _BATCH_CELLS // (model.n_items * model.probabilities.shape[1]))
        for start in range(0, len(items), batch):
            parent, item = parents[start : start + batch], items[start : start + batch]
            which, outcomes = branches(model, item)
            children = answered(rows[parent[which]], item[which], outcomes)
            values[parent, item] = np.bincount(which, self._values(children, size + 1))
        return values

    def _values(self, rows: Ints, size: int) -> Floats:
        if size <= self._shape.top:
            return self._probe(rows, stopping=False)[:, 1]
        if size == self._model.most:
            return self._probe(rows, stopping=True)[:, 1]
        values: Floats = self._values_of_asking(rows, size).min(axis=1)
        return values

    def _probe(self, rows: Ints, *, stopping: bool) -> Floats:
        found = np.zeros((len(rows), 2))
        self._kernels.probe(self._bank, self._scratches[0], self._layers, rows, stopping, found)
        return found
