"""What can happen to a person's conversation."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field


class Text(BaseModel, frozen=True):
    type: Literal["text"] = "text"
    text: str
    message_id: int = 0


class Command(BaseModel, frozen=True):
    type: Literal["command"] = "command"
    name: str
    """Lower case, without the slash or the bot's name."""
    argument: str = ""


class Tap(BaseModel, frozen=True):
    type: Literal["tap"] = "tap"
    data: str
    message_id: int | None = None


class Edited(BaseModel, frozen=True):
    type: Literal["edited"] = "edited"
    text: str
    message_id: int


class Upload(BaseModel, frozen=True):
    """A file that is still with the channel; a job fetches it by `file_id`."""

    type: Literal["upload"] = "upload"
    media: Literal["document", "photo", "audio"]
    file_id: str
    name: str = ""
    size: int = 0
    caption: str = ""


class Unsupported(BaseModel, frozen=True):
    """A sticker, a voice note, a location and the like."""

    type: Literal["unsupported"] = "unsupported"


class Notice(BaseModel, frozen=True):
    """A job's result, a timer or a delivery report. It may arrive more than once."""

    type: Literal["notice"] = "notice"
    name: str
    args: dict[str, str] = {}


Happening = Annotated[
    Text | Command | Tap | Edited | Upload | Unsupported | Notice, Field(discriminator="type")
]


class Event(BaseModel, frozen=True):
    person: str
    what: Happening
    sent_at: float
    """Telegram's date where it gives one; for a tap, when it first reached us."""
    name: str = ""
    language: str | None = None
    group: str | None = None
    """The chat's id, when this was said in a group and not in private."""
