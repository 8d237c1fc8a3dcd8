"""One event of one person, and the ways to answer it."""

from markupsafe import Markup

from bot.conversation.context import Context
from bot.conversation.effects import Attachment, Button, Effect, Job, Send, Toast
from bot.conversation.events import Event, Notice, Tap
from bot.conversation.ledger import Ledger
from bot.conversation.voice import Rows, Voice, message
from bot.records.people import Awaiting, Session
from config.catalogue import Language, language_for

# Receives the notices that belong to no person, and so outlive anybody's /forget.
SYSTEM = "system"


class Turn(Ledger):
    def __init__(self, event: Event, context: Context) -> None:
        super().__init__(context)
        self.event = event
        self.person = event.person
        stored = self.get(Session, event.person)
        self.session = stored or Session(id=event.person)
        # A late notice, or a word in a group, must not bring a record of the person into being.
        self._keeps_session = stored is not None or not (isinstance(event.what, Notice) or event.group)
        self.session.name = event.name or self.session.name
        if event.language and not self.session.language_chosen:
            self.session.language = language_for(event.language)
        self.asked = self.session.awaiting
        """What the bot was waiting for when this event came."""
        self.held = self.session.held
        if not isinstance(event.what, Notice):
            self.session.held = []
        self._may_replace = event.what.message_id if isinstance(event.what, Tap) else None

    @property
    def language(self) -> Language:
        return self.session.language

    @property
    def voice(self) -> Voice:
        return Voice(self.session.language)

    def say(self, key: str, /, **values: object) -> Markup:
        return self.voice.say(key, **values)

    def plain(self, key: str, /, **values: object) -> str:
        return self.voice.plain(key, **values)

    def button(self, key: str, verb: str, /, *args: str | int, **values: object) -> Button:
        return self.voice.button(key, verb, *args, **values)

    def keep_screen(self) -> None:
        """Leave the tapped message as it is."""
        self._may_replace = None

    def reply(self, html: Markup, rows: Rows = (), attachment: Attachment | None = None) -> None:
        """Send a new message."""
        # What follows must come after this message, so it can no longer take the tapped one's place.
        self.keep_screen()
        if self.person != SYSTEM:
            self.do(Send(to=self.person, message=message(html, rows, attachment)))

    def show(self, html: Markup, rows: Rows = (), *, receipt: Notice | None = None) -> None:
        """Put a screen in place of the message that was tapped, or send it as a new one."""
        replaces, self._may_replace = self._may_replace, None
        delivered = (self.person, receipt) if receipt else None
        self.do(Send(to=self.person, message=message(html, rows), replaces=replaces, delivered=delivered))

    def toast(self, key: str, /, **values: object) -> None:
        self.do(Toast(text=self.plain(key, **values)))

    def expect(self, name: str, /, *args: str | int) -> None:
        """Give the person's next text or file to the reply route `name`."""
        self.session.awaiting = Awaiting(name=name, args=tuple(map(str, args)))

    def start_job(self, name: str, /, *, long: bool = False, **args: str) -> None:
        self.do(Job(name=name, args=args, person=self.person, lane="long" if long else "quick"))

    def effects(self) -> list[Effect]:
        if self._keeps_session and self.session.model_dump_json().encode() != self.read(self.session.key):
            self.put(self.session)
        return super().effects()
