"""Faults in what people give us, told so that they can mend them."""

from pydantic import BaseModel

from config.catalogue import Language, plain


class Fault(BaseModel, frozen=True):
    """One thing wrong. The catalogue entry `key` names the cause and the mend."""

    key: str
    values: dict[str, str | int | float] = {}
    source: str = ""
    row: int | None = None

    def describe(self, language: Language = "en") -> str:
        text = plain(language, self.key, **self.values)
        if self.row is not None:
            place = "errors.source_and_row" if self.source else "errors.row"
            return plain(language, place, source=self.source, row=self.row, text=text)
        return plain(language, "errors.source", source=self.source, text=text) if self.source else text


def fault(key: str, /, *, source: str = "", row: int | None = None, **values: str | int | float) -> Fault:
    return Fault(key=key, values=values, source=source, row=row)


class InputError(Exception):
    """The person's mistake, which earns a message. Any other exception is ours."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__(*faults)
        self.faults = faults

    def describe(self, language: Language = "en") -> str:
        return "\n".join(found.describe(language) for found in self.faults)

    def __str__(self) -> str:
        return self.describe()
