"""Array types, and the base of everything that a saved scorer holds."""

import base64
import io
import zlib
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, PlainSerializer, PlainValidator

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]


def _write(array: NDArray[Any]) -> str:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return base64.b64encode(zlib.compress(buffer.getvalue(), 1)).decode("ascii")


def _read(value: Any) -> NDArray[Any]:
    if isinstance(value, np.ndarray):
        return value
    array: NDArray[Any] = np.load(io.BytesIO(zlib.decompress(base64.b64decode(value))), allow_pickle=False)
    return array


Array = Annotated[NDArray[Any], PlainValidator(_read), PlainSerializer(_write, return_type=str)]
"""An array that is saved as a compressed .npy file inside JSON."""


class Part(BaseModel, frozen=True):
    """Plain data that can be saved."""


def unit_rows(rows: Floats) -> Floats:
    scaled: Floats = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)
    return scaled
