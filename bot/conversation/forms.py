"""A version of a test made ready to give: its model and policy, built once for each process."""

from functools import cached_property, lru_cache

from bot.conversation.ledger import Ledger, Stale
from bot.records.attempts import Attempt
from bot.records.listings import Listing, Version, key_names, plan_key, wording
from config.catalogue import Language
from config.exam import Exam, Item, Level
from config.marking import outcome
from config.modelling import build_model, levels_of
from config.planning import load_policy
from engine.model import Model
from engine.policy import Policy


class Form:
    def __init__(self, version: Version, plan: bytes | None = None) -> None:
        self.version = version
        self.exam = version.exam
        self.positions = {item.id: position for position, item in enumerate(self.exam.items)}
        self._plan = plan
        self._translations: dict[Language, Exam] = {}
        self._corrected: tuple[object, Model] | None = None

    @staticmethod
    def keys(version_id: str) -> list[str]:
        return [Version.key_of(version_id), plan_key(version_id)]

    @cached_property
    def model(self) -> Model:
        return build_model(self.exam)

    @cached_property
    def policy(self) -> Policy:
        return load_policy(self.exam, self._plan)

    @cached_property
    def wordings(self) -> list[str]:
        return [wording(item) for item in self.exam.items]

    @cached_property
    def key_names(self) -> list[str]:
        return key_names(self.exam)

    def in_language(self, language: Language) -> Exam:
        if language not in self._translations:
            self._translations[language] = self.exam.in_language(language)
        return self._translations[language]

    def levels(self, language: Language) -> tuple[Level, ...]:
        return tuple(levels_of(self.in_language(language)))

    def keyed_item(self, listing: Listing, item_id: str) -> Item:
        """The item with its key as last corrected."""
        position = self.positions[item_id]
        item = self.exam.items[position]
        return listing.keyed(self.key_names[position], item) if listing.keys else item

    def corrected_model(self, listing: Listing) -> Model:
        """An item fitted under a wrong key loses its fit, which would count against a right answer."""
        if not listing.keys or self.exam.parameters is None:
            return self.model
        corrections = dict(listing.keys), dict(listing.tolerances)
        if self._corrected is None or self._corrected[0] != corrections:
            items = tuple(self.keyed_item(listing, item.id) for item in self.exam.items)
            self._corrected = corrections, build_model(self.exam.model_copy(update={"items": items}))
        return self._corrected[1]

    def outcomes(self, listing: Listing, attempt: Attempt) -> dict[int, int | None]:
        """The attempt's answers as the engine takes them, marked by the present key."""
        return {
            self.positions[answer.item]: outcome(self.keyed_item(listing, answer.item), answer.response)
            for answer in attempt.answers
        }

    def length(self, attempt: Attempt) -> tuple[int, int]:
        """The fewest and the most questions that the attempt can have."""
        if attempt.full_form:
            return len(self.exam.items), len(self.exam.items)
        return self.model.rules.shortest, self.model.most

    def next_item(self, listing: Listing, attempt: Attempt) -> str | None:
        if attempt.full_form or not self.exam.items:
            answered = {answer.item for answer in attempt.answers}
            return next((item.id for item in self.exam.items if item.id not in answered), None)
        position = self.policy.next_item(self.outcomes(listing, attempt), attempt.seed)
        return None if position is None else self.exam.items[position].id


@lru_cache(maxsize=64)
def parse_form(version: bytes, plan: bytes | None = None) -> Form:
    return Form(Version.model_validate_json(version), plan)


def load_form(ledger: Ledger, version_id: str) -> Form:
    keys = Form.keys(version_id)
    ledger.load(keys)
    version, plan = map(ledger.read, keys)
    if version is None:
        raise Stale
    return parse_form(version, plan)
