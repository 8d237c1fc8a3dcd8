"""Which essays belong together. A prompt's id is only its place, which another prompt may have taken."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bot.conversation.voice import Voice
from bot.records.attempts import Attempt
from bot.records.essays import Essay
from bot.records.scorers import Scorer
from bot.reports.cohort import Cohort
from config.exam import Prompt
from config.readers.reading import shown_id


@dataclass(frozen=True, eq=False)
class Asked:
    """A prompt in one wording and scale, from the newest version that has it."""

    heading: str
    prompt: Prompt


def _label(voice: Voice, prompt: Prompt, place: int) -> str:
    made_up = re.fullmatch(r"essay\d+", prompt.id) or shown_id(prompt.id, place) != prompt.id
    return voice.plain("grading.prompt", number=place) if made_up else prompt.id


class Prompts:
    """The current version's prompts, then the others that these attempts were given."""

    def __init__(self, cohort: Cohort, attempts: Sequence[Attempt], voice: Voice) -> None:
        self._versions = {attempt.id: attempt.version for attempt in attempts}
        self._by_name: dict[tuple[str, int], Asked] = {}
        self._by_id: dict[tuple[str, str], Asked] = {}
        for form in cohort.forms_of(attempts):
            alike: Counter[str] = Counter()
            shown = form.in_language(voice.language).prompts
            for place, prompt in enumerate(form.exam.prompts):
                scorer = Scorer.id_for(cohort.listing.id, prompt)
                asked = Asked(cohort.heading(form, _label(voice, prompt, place + 1)), shown[place])
                asked = self._by_name.setdefault((scorer, alike[scorer]), asked)
                self._by_id[form.version.id, prompt.id] = asked
                alike[scorer] += 1
        self.all = list(self._by_name.values())

    def of(self, essay: Essay) -> Asked | None:
        """None for an essay imported for an earlier prompt that no attempt was given."""
        if essay.attempt is None:
            return self._by_name.get((essay.scorer or "", 0))
        return self._by_id[self._versions[essay.attempt], essay.prompt]
