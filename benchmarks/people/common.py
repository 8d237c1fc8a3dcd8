"""Real people's answers, split once: one half to fit on, the other to measure on."""

import argparse
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from config.calibrating.cuts import with_cuts
from config.calibrating.fitting import calibrate
from config.calibrating.preparing import prepare
from config.exam import Exam
from config.levels import total_range
from config.measurement import Length
from config.modelling import build_model
from config.planning import plan_exam
from config.responses.key import read_key
from config.responses.sheet import ResponseSheet
from engine.arrays import Ints
from engine.policy import Policy
from engine.replay import Agreement, Replay, agreement, agreement_by_thirds, full_form_levels, replay

REPOSITORY = Path(__file__).resolve().parents[2]


def parser(description: str | None) -> argparse.ArgumentParser:
    flags = argparse.ArgumentParser(description=description)
    flags.add_argument("--data", type=Path, default=REPOSITORY.parent / "shared/data/responses")
    flags.add_argument("--split", type=int, default=0, help="the seed of the split into halves")
    flags.add_argument("--seconds", type=float, default=10, help="to plan each test")
    return flags


@dataclass(frozen=True)
class People:
    name: str
    exam: Exam
    """With no parameters."""
    fitting: Ints
    measuring: Ints

    @classmethod
    def load(cls, folder: Path, name: str, split: int) -> "People":
        key = read_key(folder / "sat12-key.csv") if name == "sat12-choices" else None
        exam, recorded, _ = prepare(ResponseSheet.read(folder / f"{name}.csv"), None, title=name, key=key)
        order = np.random.default_rng(split).permutation(len(recorded.outcomes))
        half = len(order) // 2
        return cls(name, exam, recorded.outcomes[order[:half]], recorded.outcomes[order[half:]])

    def quantile_cuts(self, levels: int) -> list[int]:
        """Cuts that part the fitting half's complete forms into equal shares."""
        complete = self.fitting[(self.fitting >= 0).all(axis=1)]
        totals = complete.sum(axis=1) + total_range(self.exam)[0]
        return [round(cut) for cut in np.quantile(totals, np.arange(1, levels) / levels)]

    def calibrated(self, cuts: Sequence[int]) -> Exam:
        return with_cuts(self._fitted, cuts)

    @cached_property
    def _fitted(self) -> Exam:
        # The parameters do not depend on the cuts.
        return calibrate(self.exam, self.fitting).exam


@dataclass(frozen=True)
class Result:
    given: Replay
    truth: Ints

    @property
    def questions(self) -> float:
        return float(self.given.questions.mean())

    @property
    def overall(self) -> Agreement:
        found = agreement(self.given.levels, self.given.confidence, self.truth)
        assert found is not None
        return found

    @property
    def thirds(self) -> list[Agreement]:
        return agreement_by_thirds(self.given.levels, self.given.confidence, self.truth)


def give(exam: Exam, people: Ints, seconds: float, **length: Any) -> Result:
    """Plan the test, with this length if one is given, and replay it on those who answered everything."""
    if length:
        exam = exam.model_copy(update={"length": Length(**length)})
    model = build_model(exam)
    complete = people[(people >= 0).all(axis=1)]
    policy = Policy(model, plan_exam(exam, seconds=seconds).plan if seconds else None)
    return Result(replay(policy, complete), full_form_levels(model, complete))
