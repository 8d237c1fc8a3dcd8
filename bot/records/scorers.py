"""Each prompt's scorer, and the pile of essays that it learns from and scores."""

from collections.abc import Mapping
from typing import ClassVar

from pydantic import BaseModel

from bot.records.base import Record, exam_index
from bot.records.essays import Essay, Stage
from bot.records.listings import Listing, digest
from config.exam import Prompt
from config.text import fold

GRADED: tuple[Stage, ...] = ("graded", "grade_held")
HELD: tuple[Stage, ...] = ("score_held", "grade_held")
UNGRADED: tuple[Stage, ...] = ("unscored", "flagged", "score_held", "scored")
ANONYMOUS_GROUP = 10


def _after_essays(test_id: str) -> Mapping[str, float]:
    """Deleting a test reaches its essays first, and erasing one must find who else has learnt from it."""
    return {exam_index(test_id): 1}


class Agreement(BaseModel, frozen=True):
    """With the instructor's grades, on essays held out of training."""

    kappa: float
    low: float
    high: float
    exact: float
    adjacent: float

    @property
    def good(self) -> bool:
        return self.kappa >= 0.7 and self.low >= 0.55

    @property
    def fair(self) -> bool:
        return self.kappa >= 0.5 and self.low >= 0.25


class Training(BaseModel, frozen=True):
    """What a scorer last learnt."""

    id: str
    encoder: str
    """The encoder's revision, which tells any two models apart."""
    grades: int
    samples: int = 0
    informative: bool = True
    """Otherwise it has not shown that it beats chance, and gives no score."""
    agreement: Agreement | None = None
    """None while it leans on model-written samples, which say nothing of its accuracy."""


class Scorer(Record):
    """It belongs to a prompt's wording and scale, so a prompt that changes gets a new one."""

    kind: ClassVar[str] = "scorer"

    test: str
    prompt: Prompt
    """Without its samples, which stay in `version`."""
    version: str
    material: str = ""
    """A digest of the samples and the reference answer."""
    samples: int = 0
    borrowed: list[str] = []
    """Other tests' scorers of the same prompt, whose graded essays this one also learns from."""
    lent: list[str] = []

    training: Training | None = None
    needed: int = 0
    """With no training: the fewest grades that could give one, or 0 if they only need to differ."""
    approved: bool = False
    """It scores essays as they arrive."""
    preparing: bool = False
    """Essays wait for a training that is under way."""
    stalled: bool = False
    """The encoder could not be loaded."""
    erasures: int = 0
    """Rises whenever it loses an essay, so that a job that read the essay keeps nothing."""

    @staticmethod
    def id_for(test_id: str, prompt: Prompt) -> str:
        return digest(f"{test_id}\n{prompt.scale}\n{fold(prompt.text)}")

    @property
    def grades(self) -> range:
        return range(self.prompt.scale[0], self.prompt.scale[1] + 1)

    def in_use(self, listing: Listing) -> bool:
        """Practice essays need nobody's approval, but do need a scorer that is worth hearing."""
        if self.training is None or not self.training.informative:
            return False
        agreement = self.training.agreement
        return self.approved or (listing.practice and agreement is not None and agreement.fair)

    def indexes(self) -> Mapping[str, float]:
        return _after_essays(self.test)


def model_key(training_id: str) -> str:
    """Holds the trained scorer, and with it the text of every essay that it learnt from."""
    return f"model:{training_id}"


def sample_vector_key(scorer_id: str, place: int) -> str:
    return f"sample-vector:{scorer_id}:{place}"


class Pile(Record):
    """The essays of the scorer with the same id, as the grading screens need them.

    Submitting never writes it: a job adds essays in batches, so a crowd has no record to contend for.
    """

    kind: ClassVar[str] = "pile"

    test: str
    stages: dict[str, Stage] = {}
    veiled: dict[str, Stage] = {}
    """Anonymous essays wait here for company: one that appeared alone would tell when it was written."""
    best: list[str] = []
    """The essays most worth grading, best first."""
    copies: list[list[str]] = []
    """Groups of essays that are nearly the same."""
    shown: dict[str, float] = {}
    """When an essay was put before an instructor, so that a colleague gets another."""
    skipped: list[str] = []
    imported: int = 0

    revision: int = 0
    """Rises with whatever changes what the scorer should learn."""
    learnt: int = 0
    """The revision that it last learnt from."""
    surveyed: bool = True
    """`best` and `copies` take account of every essay."""

    def having(self, *stages: Stage) -> list[str]:
        return [essay for essay, stage in self.stages.items() if stage in stages]

    def count(self, *stages: Stage) -> int:
        return len(self.having(*stages))

    def copies_of(self, essay_id: str) -> list[str]:
        group = next((group for group in self.copies if essay_id in group), [])
        return [other for other in group if other != essay_id]

    def note(self, essay: Essay) -> None:
        # Whoever asks for a second look wants their essay read now.
        if essay.anonymous and essay.person and not (essay.id in self.stages or essay.second_look):
            self.veiled[essay.id] = essay.stage
            if len(self.veiled) >= ANONYMOUS_GROUP:
                self.unveil()
            return
        self.veiled.pop(essay.id, None)
        self.surveyed &= essay.id in self.stages
        self.stages[essay.id] = essay.stage

    def unveil(self) -> None:
        self.surveyed &= not self.veiled
        self.stages |= sorted(self.veiled.items())
        self.veiled = {}

    def forget(self, essay_id: str) -> None:
        self.veiled.pop(essay_id, None)
        self.stages.pop(essay_id, None)
        self.shown.pop(essay_id, None)
        self.best = [other for other in self.best if other != essay_id]
        self.skipped = [other for other in self.skipped if other != essay_id]
        groups = ([other for other in group if other != essay_id] for group in self.copies)
        self.copies = [group for group in groups if len(group) > 1]

    def indexes(self) -> Mapping[str, float]:
        return _after_essays(self.test)


class Scorers(Record):
    """Every scorer that the test with the same id has had."""

    kind: ClassVar[str] = "scorers"

    scorers: list[str] = []

    def indexes(self) -> Mapping[str, float]:
        return _after_essays(self.id)
