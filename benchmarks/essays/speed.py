"""Speed and memory. Each measurement runs in a process of its own, from an empty cache."""

import random
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.essays.common import graded, load, open_cache, parser
from benchmarks.tables import print_table
from scoring.encoder import Encoder
from scoring.prompts import Graded
from scoring.recipes import PAPER_ENCODER, Recipe
from scoring.scorer import Scorer
from scoring.training import train

Lines = list[tuple[str, str]]

CORPORA = {"short answers": ("asap_sas", "9", 160), "essays": ("asap_aes", "5", 48)}


def _essays(folder: Path, corpus: str, prompt: str) -> Graded:
    rows = load(folder, corpus)[prompt]
    return graded(rows, rows).sample(None, seed=0)


def _timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _train(essays: Graded, count: int, encoder: Encoder, recipe: Recipe = Recipe.AUTO) -> Scorer:
    texts, grades = essays.texts[:count], essays.grades[:count]
    return train(texts, grades, encoder=encoder, scale=essays.scale, recipe=recipe)


def _peak() -> str:
    if sys.platform != "linux":
        return "not measured"
    status = Path("/proc/self/status").read_text("utf-8")
    return f"{int(status.partition('VmHWM:')[2].split()[0]) / 1e6:.2f} GB"


def rates(folder: Path, recipe: Recipe, precision: Any) -> list[float]:
    """Essays scored a second. Every recipe gets the same batches by length."""
    found = []
    for corpus, prompt, count in CORPORA.values():
        essays, encoder = (
            _essays(folder, corpus, prompt),
            Encoder(recipe.default_encoder, precision=precision),
        )
        scorer = _train(essays, 50, encoder, recipe)
        assert scorer.informative, "A scorer that gives no scores would be timed doing nothing."
        start = time.perf_counter()
        scorer.score(essays.texts[-count:], encoder)
        found.append(count / (time.perf_counter() - start))
    return found


def plain_rates(folder: Path) -> list[float]:
    """The paper's encoder as it is usually run: transformers, float32, padded batches in file order."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(PAPER_ENCODER), AutoModel.from_pretrained(PAPER_ENCODER)
    found = []
    for corpus, prompt, count in CORPORA.values():
        texts, start = list(_essays(folder, corpus, prompt).texts[-count:]), time.perf_counter()
        for at in range(0, count, 8):
            with torch.inference_mode():
                model(**tokenizer(texts[at : at + 8], padding=True, truncation=True, return_tensors="pt"))
        found.append(count / (time.perf_counter() - start))
    return found


def worker(folder: Path) -> Lines:
    encoder = Encoder()
    lines = [("Loading the encoder, imports included", f"{_timed(encoder.warm):.1f} s")]
    for name, (corpus, prompt, _) in CORPORA.items():
        essays = _essays(folder, corpus, prompt)
        start = time.perf_counter()
        scorer = _train(essays, 260, encoder)
        lines.append((f"Training on 260 {name}", f"{time.perf_counter() - start:.1f} s"))
        start = time.perf_counter()
        _train(essays, 261, encoder)
        lines.append(("Retraining after one more grade", f"{time.perf_counter() - start:.2f} s"))
    texts = [text[:400] for text in essays.texts[300:] if len(text) >= 400][:30]
    single = median(_timed(partial(scorer.score, [text], encoder)) for text in texts)
    return [*lines, ("Scoring one 400-character essay", f"{single * 1000:.0f} ms"), ("Peak memory", _peak())]


def large(options: Any) -> Lines:
    """No prompt has 10,000 essays, so these are several prompts' taken as one."""
    rows = [row for name, rows in load(options.data, "asap_aes").items() if int(name) <= 6 for row in rows]
    essays = graded(random.Random(0).sample(rows, 10_000), rows)
    encoder = Encoder(cache=open_cache(options))
    encoder.warm()
    encoder.token_vectors(essays.texts)
    seconds = _timed(lambda: _train(essays, 10_000, encoder))
    return [("Training on 10,000 essays, their vectors cached", f"{seconds:.0f} s"), ("Peak memory", _peak())]


def _alone(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--large", action="store_true", help="train on 10,000 essays instead")
    options = flags.parse_args()
    if options.large:
        print_table(["", "Measured"], _alone(large, options))
        return
    baselines = {
        "The paper's BERT, float32, plain batches of 8": _alone(plain_rates, options.data),
        "bert-bow-svr, float32, batches by length": _alone(
            rates, options.data, Recipe.BERT_BOW_SVR, "float32"
        ),
    }
    lines = [[name, *(f"{rate:.1f}" for rate in found)] for name, found in baselines.items()]
    for name, precision in (("auto, float32", "float32"), ("auto, as this processor runs it", "auto")):
        each = zip(_alone(rates, options.data, Recipe.AUTO, precision), *baselines.values(), strict=True)
        lines.append(
            [name, *(f"{ours:.0f} ({ours / plain:.1f}×, {ours / best:.1f}×)" for ours, plain, best in each)]
        )
    print_table(["Scored a second (times each baseline)", *CORPORA], lines)
    print_table(["", "Measured"], _alone(worker, options.data))


if __name__ == "__main__":
    main()
