"""What planning leaves behind: the decisions that a policy can reach, and how to stop off that table."""

import zlib
from dataclasses import dataclass, field

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save

from engine.arrays import Floats, Ints, Keys
from engine.chance import scramble
from engine.model import DECLINED, UNASKED, Model

STOP = -1
OFF_TABLE = -2
_VERSION = 1


class PlanError(ValueError):
    """Stored bytes are not a plan that this version can use for this model."""


@dataclass(frozen=True, eq=False)
class Plan:
    items: int
    thresholds: Floats
    """By questions asked: off the table, go on while one more question's `worth` is above this."""
    keys: Keys = field(default_factory=lambda: np.zeros(0, np.uint64))
    """The sorted `answer_keys` of the table."""
    decisions: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    """For each key, an item of the class to ask, or `STOP`."""
    availability: Floats = field(default_factory=lambda: np.zeros(0))
    """Under exposure control, the share of respondents for whom each item may be chosen."""

    @classmethod
    def of(cls, model: Model, thresholds: Floats, keys: list[Keys], decisions: list[Ints]) -> "Plan":
        """A plan from its table in pieces, in any order."""
        if not keys:
            return cls(model.n_items, thresholds)
        joined = np.concatenate(keys)
        order = joined.argsort()
        return cls(
            model.n_items, thresholds, joined[order], np.concatenate(decisions)[order].astype(np.int32)
        )

    def look_up(self, keys: Keys) -> Ints:
        if not len(self.keys):
            return np.full(len(keys), OFF_TABLE)
        places = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.decisions[places], OFF_TABLE).astype(np.int64)

    def to_bytes(self) -> bytes:
        arrays = {
            "version": np.array([_VERSION]),
            "items": np.array([self.items]),
            "thresholds": self.thresholds,
            "keys": self.keys,
            "decisions": self.decisions.astype(np.int32),
            "availability": self.availability,
        }
        return zlib.compress(save({name: np.ascontiguousarray(array) for name, array in arrays.items()}))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Plan":
        try:
            arrays = load(zlib.decompress(data))
            if (version := arrays.pop("version")[0]) != _VERSION:
                raise PlanError(f"the plan has format {version}, and this version reads {_VERSION}")
            return cls(int(arrays.pop("items")[0]), **arrays)
        except (zlib.error, SafetensorError, KeyError, TypeError) as error:
            raise PlanError("the plan is damaged") from error


def answer_codes(model: Model) -> Keys:
    """(items, outcomes + 2) random words, indexed by a row's entries; the items of a class share theirs."""
    marks = np.arange(model.probabilities.shape[1] + 2)
    marks[[DECLINED, UNASKED]] = DECLINED, UNASKED
    codes = scramble(model.classes[:, None] * 2**20 + marks)
    codes[:, UNASKED] = 0
    return codes


def answer_keys(codes: Keys, rows: Ints) -> Keys:
    """One word for each row, whatever the order of asking and whichever members of a class were drawn."""
    keys: Keys = codes[np.arange(len(codes)), rows].sum(axis=1, dtype=np.uint64)
    return keys
