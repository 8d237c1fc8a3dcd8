"""What can go wrong in scoring, as types that a caller can put into its own words."""

from typing import Literal


class ScoringError(Exception):
    """The base of this package's errors."""


class TooLittleEvidence(ScoringError):
    """The graded essays cannot support a scorer yet."""

    def __init__(self, reason: Literal["too_few", "one_grade"], graded: int, needed: int) -> None:
        super().__init__(reason, graded, needed)
        self.reason = reason
        self.graded = graded
        self.needed = needed


class EncoderUnavailable(ScoringError):
    """The encoder is no folder, and cannot be downloaded or loaded."""

    def __init__(self, name: str, detail: str) -> None:
        super().__init__(name, detail)
        self.name = name
        self.detail = detail


class UnreadableScorer(ScoringError):
    """The bytes are no saved scorer, or one from a later release."""

    def __init__(self, reason: Literal["damaged", "newer"]) -> None:
        super().__init__(reason)
        self.reason = reason
