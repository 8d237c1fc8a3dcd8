"""What the commands that talk to a person know of their terminal."""

import locale
import os

from config.catalogue import Language


def terminal_language() -> Language:
    # The variables count even where their locale is not installed. Windows has none, and says Japanese_Japan.
    names = [*map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG")), locale.getlocale()[0], "en"]
    return "ja" if next(filter(None, names)).lower().startswith("ja") else "en"
