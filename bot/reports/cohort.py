"""Everything held on one test at one moment, and its attempts marked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bot.conversation.assessment import Assessment, assess
from bot.conversation.forms import Form
from bot.records.attempts import Attempt, Standing
from bot.records.essays import Essay
from bot.records.listings import Listing, Version
from bot.records.people import Member, RosterEntry
from bot.records.results import Counting
from config.catalogue import Language
from config.levels import outcome_points
from config.readers.reading import shown_id

Months = tuple[str, str]


class BulkForm(Form):
    """Marks each distinct answer once. It serves one cohort, whose keys do not change under it."""

    def __init__(self, version: Version) -> None:
        super().__init__(version)
        self._marks: dict[tuple[str, tuple[int, ...], str | None], tuple[int, int | None]] = {}
        self._last: tuple[Attempt, dict[int, int | None]] | None = None
        self._levels: dict[Language, list[str]] = {}
        self.item_labels = {one.id: shown_id(one.id, place) for place, one in enumerate(self.exam.items, 1)}

    def outcomes(self, listing: Listing, attempt: Attempt) -> dict[int, int | None]:
        if self._last is None or self._last[0] is not attempt:
            self._last = attempt, self._outcomes(listing, attempt)
        return self._last[1]

    def _outcomes(self, listing: Listing, attempt: Attempt) -> dict[int, int | None]:
        keys = [(one.item, one.response.chosen, one.response.typed) for one in attempt.answers]
        try:
            return dict(map(self._marks.__getitem__, keys))
        except KeyError:
            marked = super().outcomes(listing, attempt)
            self._marks.update(zip(keys, marked.items(), strict=True))
            return marked

    def level_names(self, language: Language) -> list[str]:
        if language not in self._levels:
            self._levels[language] = [level.name for level in self.levels(language)]
        return self._levels[language]

    @cached_property
    def questions(self) -> list[tuple[str, int]]:
        """Each item's name across versions: its wording, and how many items before it have the same."""
        seen: dict[str, int] = {}
        names = []
        for wording in self.wordings:
            seen[wording] = seen.get(wording, -1) + 1
            names.append((wording, seen[wording]))
        return names

    @cached_property
    def points(self) -> list[tuple[int, ...]]:
        return [outcome_points(item) for item in self.exam.items]

    @cached_property
    def _extremes(self) -> tuple[list[int], list[int]]:
        return list(map(min, self.points)), list(map(max, self.points))

    def unknown_points(self, known: Sequence[int]) -> tuple[int, int]:
        """The least and the most that the items other than these could add."""
        least, most = (sum(each) - sum(map(each.__getitem__, known)) for each in self._extremes)
        return least, most


@dataclass(frozen=True, slots=True)
class Marked:
    attempt: Attempt
    form: BulkForm
    outcomes: dict[int, int | None]
    found: Assessment

    @property
    def has_level(self) -> bool:
        """The questions are over, though an essay may still be owed."""
        return self.attempt.asking is None and self.found.answered > 0

    @property
    def totals(self) -> tuple[int, int]:
        """The lowest and highest total that the answers allow. What was declined or not asked is unknown."""
        if self.found.complete:
            return self.found.total, self.found.total
        known = [position for position, one in self.outcomes.items() if one is not None]
        least, most = self.form.unknown_points(known)
        return self.found.total + least, self.found.total + most


def mark(form: BulkForm, listing: Listing, attempt: Attempt) -> Marked:
    return Marked(attempt, form, form.outcomes(listing, attempt), assess(form, listing, attempt))


# No repr: Python 3.11's `asyncio.run` builds one of its result, which takes seconds for a large class.
@dataclass(repr=False)
class Cohort:
    listing: Listing
    forms: dict[str, BulkForm]
    """By version, in the order of their first use; the current one is last."""
    attempts: list[Attempt]
    """The earliest first, without trial runs."""
    now: float
    essays: dict[str, Essay] = field(default_factory=dict)
    class_name: str = ""
    members: list[Member] = field(default_factory=list)
    roster: list[RosterEntry] = field(default_factory=list)
    standings: dict[str, Standing] = field(default_factory=dict)
    people: set[str] = field(default_factory=set)
    """Everybody whose data this holds."""
    names: dict[str, str] = field(default_factory=dict)
    """Each person's Telegram name."""
    counting: Counting = "latest"
    pooled: bool = False
    """It was gathered for an output that may show only what is disclosed."""
    disclosed: dict[Months, list[Attempt]] = field(default_factory=dict)
    """All that may be shown of a guarded test; see `disclosure`."""
    withdrawn: bool = False
    """Some of what was disclosed no longer is."""
    _marked: dict[int, Marked] = field(default_factory=dict)

    @property
    def form(self) -> BulkForm:
        return self.forms[self.listing.version]

    @cached_property
    def anonymous(self) -> bool:
        """Beside a list of named attempts, the anonymous ones would be known by who is missing from it."""
        return self.listing.anonymous or any(attempt.anonymous for attempt in self.attempts)

    @cached_property
    def health(self) -> bool:
        return any(form.exam.health for form in self.forms.values())

    @property
    def guarded(self) -> bool:
        """Whether charts and reports may show only what is disclosed."""
        return self.anonymous or self.health

    @property
    def disclosed_attempts(self) -> list[Attempt]:
        return [attempt for attempts in self.disclosed.values() for attempt in attempts]

    def mark(self, attempt: Attempt) -> Marked:
        # By identity, since a disclosed attempt is a copy under the same id.
        if id(attempt) not in self._marked:
            self._marked[id(attempt)] = mark(self.forms[attempt.version], self.listing, attempt)
        return self._marked[id(attempt)]

    def title(self, language: Language) -> str:
        return self.form.in_language(language).title

    def forms_of(self, attempts: Iterable[Attempt]) -> list[BulkForm]:
        """The current version, then the others that these attempts took."""
        used = {attempt.version for attempt in attempts} | {self.listing.version}
        return [form for version, form in reversed(self.forms.items()) if version in used]

    def heading(self, form: BulkForm, label: str) -> str:
        """For an item or a prompt whose wording this version was the last to have."""
        return label if form is self.form else f"{label} (v{self.version_numbers[form.version.id]})"

    def level_names(self, attempts: Iterable[Attempt], language: Language) -> list[str]:
        names = (name for form in self.forms_of(attempts) for name in form.level_names(language))
        return list(dict.fromkeys(names))

    @cached_property
    def version_numbers(self) -> dict[str, int]:
        return {version: number for number, version in enumerate(self.forms, 1)}
