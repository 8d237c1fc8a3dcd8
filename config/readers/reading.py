"""From a reader's draft to a checked test."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import PurePath
from typing import Any

from config import limits
from config.catalogue import Language, plain
from config.errors import Fault, InputError, fault
from config.exam import Exam, Health, Item, Prompt, Wording
from config.readers.draft import Draft, Entry, unusable
from config.readers.folders import Folder
from config.readers.validation import part_fault, whole_faults
from config.text import is_japanese, narrow

MEDIA_SUFFIXES = {"picture": (".png", ".jpg", ".jpeg", ".gif", ".webp"), "audio": (".mp3", ".m4a", ".ogg")}


@dataclass(frozen=True)
class Reading:
    exam: Exam
    skipped: tuple[Fault, ...] = ()
    """Rows that were left out."""
    media: dict[str, bytes] = field(default_factory=dict)
    """Pictures and audio, by the names that items give. A web address has no entry."""
    notes: tuple[Fault, ...] = ()
    """What was changed or not used in rows that were kept."""


def _digest(part: Item | Prompt) -> str:
    """Of the wording alone, so that it outlasts a corrected key and a change of order."""
    texts = [part.text]
    if isinstance(part, Item):
        texts += [part.passage, part.picture, part.audio, *sorted(part.choices)]
    return sha256("\0".join(map(narrow, texts)).encode("utf-8", "replace")).hexdigest()


def shown_id(part_id: str, place: int) -> str:
    """An id that was made up here means nothing to the author, who knows a question by its place."""
    return f"{part_id[0].upper()}{place}" if re.fullmatch(r"[qp][0-9a-f]{8}", part_id) else part_id


def _with_ids(draft: Draft) -> Iterator[tuple[Entry, str]]:
    labels = [entry.label for entry in draft.entries]
    use_labels = len(set(labels)) == len(labels) and all(
        0 < len(one) <= limits.ID_CHARACTERS for one in labels
    )
    for entry in draft.entries:
        letter = "q" if isinstance(entry.part, Item) else "p"
        yield entry, entry.part.id or (entry.label if use_labels else letter + _digest(entry.part)[:8])


def _fetch_media(item: Item, folder: Folder, media: dict[str, bytes]) -> None:
    for use, suffixes in MEDIA_SUFFIXES.items():
        name = getattr(item, use)
        if not name or re.fullmatch(r"https?://[^\s/]+\S*", name):
            continue
        if not name.lower().endswith(suffixes):
            raise unusable("media_type", name=name, suffixes=", ".join(suffixes))
        content = media.get(name) or folder(name)
        if not content:
            raise unusable("media_missing", name=name)
        if len(content) > limits.MEDIA_BYTES:
            raise unusable("media_large", name=name, limit=limits.MEDIA_BYTES // limits.MEGABYTE)
        media[name] = content


def _sound_parts(draft: Draft, folder: Folder) -> list[Item | Prompt]:
    parts: list[Item | Prompt] = []
    rows: dict[str, int | None] = {}
    repeats = Counter[str]()
    for entry, name in _with_ids(draft):
        with draft.reading(entry.row, entry.source):
            part = entry.part.model_copy(update={"id": name})
            if found := part_fault(part):
                raise InputError(found)
            if name in rows and entry.part.id:
                raise unusable("id_twice", id=name, first=rows[name] or "?")
            if name in rows:
                repeats[name] += 1
                draft.notes.append(
                    fault(
                        "readers.question_twice", source=entry.source, row=entry.row, first=rows[name] or "?"
                    )
                )
                part = part.model_copy(update={"id": f"{name}-{repeats[name] + 1}"})
            if isinstance(part, Item):
                _fetch_media(part, folder, draft.media)
            rows[part.id] = entry.row
            parts.append(part)
    return parts


def _settings(draft: Draft, parts: list[Item | Prompt], language: Language) -> dict[str, Any]:
    """The author's settings over those that follow from the file."""
    if any(is_japanese(part.text) for part in parts):
        language = "ja" if is_japanese(" ".join(part.text for part in parts)) else language
    title = PurePath(draft.source).stem.replace("_", " ").strip()[: limits.TITLE_CHARACTERS]
    is_questionnaire = any(isinstance(part, Item) and part.kind == "rating" for part in parts)
    settings: dict[str, Any] = {
        "title": title or plain(language, "readers.untitled"),
        "language": language,
        "health": Health() if is_questionnaire else None,
    } | draft.settings
    # Exam.in_language looks no further when the test itself has no entry for a language.
    translated = [*parts, *draft.levels, settings["health"]]
    wordings = {other: Wording() for part in translated if part for other in part.translations}
    return settings | {"translations": wordings | settings.get("translations", {})}


def finish(draft: Draft, folder: Folder, language: Language) -> Reading:
    parts = _sound_parts(draft, folder)
    skipped = sorted(draft.skipped, key=lambda found: (found.source, found.row or 0))
    if draft.strict and skipped:
        raise InputError(*skipped)
    exam = Exam(
        items=tuple(part for part in parts if isinstance(part, Item)),
        prompts=tuple(part for part in parts if isinstance(part, Prompt)),
        levels=tuple(draft.levels),
        **_settings(draft, parts, language),
    )
    if faults := whole_faults(exam):
        raise InputError(*skipped, *(found.model_copy(update={"source": draft.source}) for found in faults))
    if exam.health and not exam.levels:
        draft.note("no_bands", None)
    used = {name for item in exam.items for name in (item.picture, item.audio)}
    media = {name: content for name, content in draft.media.items() if name in used}
    return Reading(exam, tuple(skipped), media, tuple(draft.notes))
