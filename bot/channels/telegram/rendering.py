"""A message as the Bot API calls that show it."""

from typing import Any, NamedTuple

from bot.channels.markup import Styled, parse, split, utf16_length
from bot.conversation.effects import Attachment, Message

TEXT_UNITS = 4096
CAPTION_UNITS = 1024
TOAST_UNITS = 200
MOST_ENTITIES = 100

_ENTITY_TYPES = {"b": "bold", "i": "italic", "code": "code", "pre": "pre", "blockquote": "blockquote"}
_NO_PREVIEW = {"is_disabled": True}


class Part(NamedTuple):
    fields: dict[str, Any]
    attachment: Attachment | None = None


def render(message: Message) -> list[Part]:
    """The attachment comes first, with the text as its caption if that fits, and the buttons come last."""
    texts = split(parse(message.html), TEXT_UNITS, MOST_ENTITIES)
    parts = []
    if message.attachment:
        fits = len(texts) == 1 and utf16_length(texts[0].text) <= CAPTION_UNITS
        caption = _fields(texts.pop(), "caption", "caption_entities") if fits else {}
        parts.append(Part(caption, message.attachment))
    elif message.buttons and not texts:
        texts = [Styled("…")]
    parts += [
        Part(_fields(text, "text", "entities") | {"link_preview_options": _NO_PREVIEW}) for text in texts
    ]
    if message.buttons:
        rows = [[{"text": one.label, "callback_data": one.data} for one in row] for row in message.buttons]
        parts[-1].fields["reply_markup"] = {"inline_keyboard": rows}
    return parts


def toast_text(text: str) -> str:
    if utf16_length(text) <= TOAST_UNITS:
        return text
    return split(Styled(text), TOAST_UNITS - 1, 0)[0].text + "…"


def _fields(styled: Styled, text_field: str, entities_field: str) -> dict[str, Any]:
    text = styled.text
    entities = [
        {"type": _ENTITY_TYPES[tag], "offset": utf16_length(text[:a]), "length": utf16_length(text[a:b])}
        for tag, a, b in styled.spans
    ]
    return {text_field: text, entities_field: entities} if entities else {text_field: text}
