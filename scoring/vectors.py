"""An essay as the encoder read it: a vector for each token, at one bit a dimension."""

import struct
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import Floats

_HEADER = struct.Struct("<II")  # Tokens, width.
_SIGNS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).astype(np.float32) * 2 - 1


@dataclass(frozen=True)
class TokenVectors:
    """The mean vector, and each token's step away from it as a size and a row of signs.

    Scores are as good from the signs as from the full vectors, which are thirty times as large.
    """

    mean: Floats
    sizes: Floats
    signs: NDArray[np.uint8]

    @staticmethod
    def pack(states: Floats) -> bytes:
        mean = states.mean(axis=0)
        steps = states - mean
        return b"".join(
            (
                _HEADER.pack(*states.shape),
                mean.astype("<f2").tobytes(),
                np.abs(steps).mean(axis=1).astype("<f2").tobytes(),
                np.packbits(steps > 0, axis=1).tobytes(),
            )
        )

    @classmethod
    def unpack(cls, packed: bytes) -> "TokenVectors":
        tokens, width = _HEADER.unpack_from(packed)
        halves = np.frombuffer(packed, "<f2", width + tokens, _HEADER.size).astype(np.float32)
        signs = np.frombuffer(packed, np.uint8, offset=_HEADER.size + 2 * len(halves))
        return cls(halves[:width], halves[width:], signs.reshape(tokens, -1))

    def tokens(self) -> Floats:
        """(tokens, width). Half of the mean is left out, so that a token stands more for itself."""
        signs = _SIGNS.take(self.signs, axis=0).reshape(len(self.signs), -1)[:, : len(self.mean)]
        signs *= self.sizes[:, None]
        signs += self.mean / 2
        return signs
