"""The pretrained network itself. Importing this loads torch and transformers."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, Literal

import numpy as np
import torch
import transformers
from huggingface_hub.utils.tqdm import enable_progress_bars

from scoring.arrays import Floats

Precision = Literal["auto", "float32"]

_BATCH_TOKENS = 1024  # Larger batches are no faster on a processor, and hold the lock for longer.
_GPU_BATCH_TOKENS = 16_384
_PAD_TO = 8
_LONGEST_WINDOW = 512


def has_fast_bfloat16() -> bool:
    """Whether the processor multiplies bfloat16 itself. Emulated, it is slower than float32."""
    return bool(torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported())


class Network:
    """A tokenizer and its model, safe to share between threads."""

    def __init__(self, name: str, revision: str | None, precision: Precision) -> None:
        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        enable_progress_bars()  # The line above also hides downloads, which are worth a bar.
        try:
            self._tokenizer, self._model = _load(name, revision=revision, local_files_only=True)
        except (OSError, ValueError):
            self._tokenizer, self._model = _load(name, revision=revision)
        self._lock = threading.Lock()
        self._on_gpu = torch.cuda.is_available()
        if self._on_gpu:
            self._model.cuda()
        elif precision == "auto" and has_fast_bfloat16():
            _to_bfloat16(self._model)
        # RoBERTa's family keeps two of its positions for padding.
        positions = getattr(self._model.config, "max_position_embeddings", _LONGEST_WINDOW)
        positions -= 2 * ("roberta" in self._model.config.model_type)
        self.window: int = min(positions, self._tokenizer.model_max_length, _LONGEST_WINDOW) - 2
        first, last = self._tokenizer.cls_token_id, self._tokenizer.sep_token_id
        self._pad: int = self._tokenizer.pad_token_id or 0
        self._first: int = self._pad if first is None else first
        self._last: int = self._pad if last is None else last

    def token_ids(self, texts: Sequence[str]) -> list[list[int]]:
        with self._lock:
            ids: list[list[int]] = self._tokenizer(
                list(texts), add_special_tokens=False, return_attention_mask=False
            )["input_ids"]
        return ids

    def states(self, windows: Sequence[Sequence[int]]) -> Iterator[tuple[int, Floats]]:
        """Each window's place and its last layer, (tokens + 2, width), in no particular order.

        A window's padded length depends on that window alone, so its vectors are the same in any batch.
        """
        by_length = defaultdict(list)
        for place, window in enumerate(windows):
            by_length[min(-(-(len(window) + 2) // _PAD_TO) * _PAD_TO, self.window + 2)].append(place)
        for length, places in by_length.items():
            size = (_GPU_BATCH_TOKENS if self._on_gpu else _BATCH_TOKENS) // length
            for start in range(0, len(places), size):
                batch = places[start : start + size]
                states = self._run([windows[place] for place in batch], length)
                for place, state in zip(batch, states, strict=True):
                    yield place, state[: len(windows[place]) + 2]

    def _run(self, windows: list[Sequence[int]], length: int) -> Floats:
        ids = np.full((len(windows), length), self._pad, dtype=np.int64)
        mask = np.zeros_like(ids)
        for row, window in enumerate(windows):
            ids[row, : len(window) + 2] = (self._first, *window, self._last)
            mask[row, : len(window) + 2] = 1
        with self._lock, torch.inference_mode():
            output = self._model(
                input_ids=torch.from_numpy(ids).to(self._model.device),
                attention_mask=torch.from_numpy(mask).to(self._model.device),
            )
            states: Floats = output.last_hidden_state.float().cpu().numpy()
        return states


def _load(name: str, **options: Any) -> tuple[Any, Any]:
    model = transformers.AutoModel.from_pretrained(name, dtype=torch.float32, **options)
    return transformers.AutoTokenizer.from_pretrained(name, **options), model.eval()


def _to_bfloat16(model: Any) -> None:
    """Convert all but the word table, which is most of the file: mapped from disk, only used rows load."""
    table = model.get_input_embeddings()
    weight, table.weight = table.weight, None
    model.to(torch.bfloat16)
    table.weight = weight
    table.register_forward_hook(lambda _module, _ids, rows: rows.to(torch.bfloat16))
