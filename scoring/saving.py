"""The saved form: gzipped JSON with a version number. Opening it runs no code."""

import gzip
import json
import zlib
from typing import TypeVar

from scoring.arrays import Part
from scoring.errors import UnreadableScorer

VERSION = 1

Saved = TypeVar("Saved", bound=Part)


def to_bytes(part: Part) -> bytes:
    document = {"format": type(part).__name__, "version": VERSION, "content": part.model_dump(mode="json")}
    return gzip.compress(json.dumps(document).encode("ascii"), compresslevel=1, mtime=0)


def from_bytes(kind: type[Saved], data: bytes) -> Saved:
    try:
        document = json.loads(gzip.decompress(data))
        if document["version"] > VERSION:
            raise UnreadableScorer("newer")
        return kind.model_validate(document["content"])
    except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError) as error:
        raise UnreadableScorer("damaged") from error
