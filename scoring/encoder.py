"""Texts to vectors, through a cache. torch is loaded only when something has to be encoded."""

import gc
import hashlib
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from scoring.arrays import Floats
from scoring.cache import VectorCache
from scoring.errors import EncoderUnavailable
from scoring.recipes import DEFAULT_ENCODER as DEFAULT_ENCODER
from scoring.text import normalise
from scoring.vectors import TokenVectors

if TYPE_CHECKING:
    from scoring.network import Network, Precision

View = Literal["tokens", "first"]
"""Every token's vector, for `auto`; or the [CLS] vector, for the paper's recipes."""

_WINDOW = 126  # What sentence encoders are trained on, less the two marks around it.
_CHUNK_CHARACTERS = 100_000  # Encoded between two writes to the cache; this bounds memory too.
_LOADING = threading.Lock()


class Encoder:
    """A Hugging Face model, by name or folder. Cheap to make: the weights are shared within a process.

    `progress` is told how many texts are done, and of how many, while any are being encoded.
    """

    def __init__(
        self,
        name: str = DEFAULT_ENCODER,
        *,
        revision: str | None = None,
        cache: VectorCache | None = None,
        precision: "Precision" = "auto",
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        self._is_folder = Path(name).is_dir()
        self.name = str(Path(name).resolve()) if self._is_folder else name
        self._pinned = revision
        self._cache: VectorCache = {} if cache is None else cache
        self._precision: Precision = precision
        self._progress = progress

    @cached_property
    def revision(self) -> str:
        """The hub's commit or, for a folder, a fingerprint of its files."""
        return _fingerprint(Path(self.name)) if self._is_folder else _commit(self.name, self._pinned)

    def key(self, text: str, view: View = "tokens") -> str:
        """Where the cache keeps this text's vectors."""
        parts = ("1", self.revision, self._precision, view, normalise(text))
        return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:32]

    def without_cache(self) -> "Encoder":
        """The same model, for texts that are nobody's essay and should not be kept."""
        return Encoder(self.name, revision=self._pinned, precision=self._precision)

    def warm(self) -> None:
        """Download and load the model now, so that the first essay does not wait."""
        list(self._encode(["Ready."], "tokens"))

    def token_vectors(self, texts: Sequence[str]) -> list[TokenVectors]:
        """A text longer than the window is read whole, in equal windows."""
        return [TokenVectors.unpack(packed) for packed in self._cached(texts, "tokens")]

    def first_vectors(self, texts: Sequence[str]) -> Floats:
        """The [CLS] vector of as much of each text as fits the model, as in the paper."""
        return np.array([np.frombuffer(packed, "<f2") for packed in self._cached(texts, "first")], np.float32)

    def token_ids(self, texts: Sequence[str]) -> list[list[int]]:
        return self._network().token_ids([normalise(text) for text in texts])

    def _cached(self, texts: Sequence[str], view: View) -> list[bytes]:
        keys = [self.key(text, view) for text in texts]
        found = {key: packed for key in keys if (packed := self._cache.get(key)) is not None}
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in found}
        done = 0
        for chunk in _chunks(missing):
            if self._progress:
                self._progress(done, len(missing))
            fresh = dict(zip(chunk, self._encode([missing[key] for key in chunk], view), strict=True))
            self._cache.update(fresh)
            found |= fresh
            done += len(chunk)
        if missing and self._progress:
            self._progress(done, len(missing))
        return [found[key] for key in keys]

    def _encode(self, texts: list[str], view: View) -> Iterator[bytes]:
        network = self._network()
        ids = self.token_ids(texts)
        if view == "first":
            firsts = network.states([tokens[: network.window] for tokens in ids])
            packed = {place: states[0].astype("<f2").tobytes() for place, states in firsts}
            yield from (packed[place] for place in range(len(ids)))
            return
        split = [_windows(tokens, min(_WINDOW, network.window)) for tokens in ids]
        states = dict(network.states([window for windows in split for window in windows]))
        start = 0
        for windows in split:
            yield TokenVectors.pack(np.concatenate([states[start + at] for at in range(len(windows))]))
            start += len(windows)

    def _network(self) -> "Network":
        with _LOADING:
            return _network(self.name, self.revision, self._is_folder, self._precision)


def _windows(tokens: list[int], longest: int) -> list[list[int]]:
    count = max(1, -(-len(tokens) // longest))
    return [tokens[len(tokens) * at // count : len(tokens) * (at + 1) // count] for at in range(count)]


def _chunks(texts: dict[str, str]) -> Iterator[list[str]]:
    """The keys in groups of texts of like length, which fill their batches."""
    chunk, characters = [], 0
    for key in sorted(texts, key=lambda key: len(texts[key])):
        chunk.append(key)
        characters += len(texts[key])
        if characters >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk


@lru_cache(maxsize=2)
def _network(name: str, revision: str, is_folder: bool, precision: "Precision") -> "Network":
    with _uncollected():
        from scoring.network import Network

        try:
            return Network(name, None if is_folder else revision, precision)
        except (OSError, ValueError, ImportError) as error:
            raise _unavailable(name, error) from error


@contextmanager
def _uncollected() -> Iterator[None]:
    """torch and the model make many objects that live for good, and collecting among them takes seconds."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        if was_enabled:
            gc.enable()


@lru_cache
def _commit(name: str, revision: str | None) -> str:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        path = try_to_load_from_cache(name, "config.json", revision=revision)
        if not isinstance(path, str):
            path = hf_hub_download(name, "config.json", revision=revision)
    except (OSError, ValueError) as error:
        raise _unavailable(name, error) from error
    return Path(path).parent.name


def _fingerprint(folder: Path) -> str:
    """A hash of samples of the model's files, which tells models apart without reading gigabytes."""
    digest = hashlib.sha256()
    for path in sorted(folder.iterdir()):
        if path.suffix in (".safetensors", ".bin") or path.name in ("config.json", "vocab.txt"):
            size = path.stat().st_size
            with path.open("rb") as file:
                for sample in range(64):
                    file.seek(size * sample // 64)
                    digest.update(file.read(4096))
    return digest.hexdigest()[:40]


def _unavailable(name: str, error: Exception) -> EncoderUnavailable:
    return EncoderUnavailable(name, str(error).strip().partition("\n")[0][:200].rstrip("."))
