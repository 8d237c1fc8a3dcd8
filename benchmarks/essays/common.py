"""Real graded essays, and the splits that figures are reported on.

Every essay of ASAP whose id is a multiple of four was set aside for development, and so were the first
six of Mohler's twelve assignments and JSTS's training split. No reported figure is measured on them,
except where its table says so.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from config.sheets import read_table
from scoring.cache import DiskCache
from scoring.prompts import Graded

Rows = list[dict[str, str]]

SPLITS = 3
CLASS = 400


def parser(description: str | None) -> argparse.ArgumentParser:
    flags = argparse.ArgumentParser(description=description)
    flags.add_argument(
        "--data", type=Path, default=Path(__file__).resolve().parents[3] / "shared/data/essays"
    )
    flags.add_argument("--cache", type=Path, default=user_cache_path("mitate-benchmarks") / "vectors.sqlite")
    return flags


def open_cache(options: argparse.Namespace) -> DiskCache:
    return DiskCache(options.cache)


def load(folder: Path, name: str) -> dict[str, Rows]:
    table, prompts = read_table(folder / f"{name}.csv"), dict[str, Rows]()
    for row in table.rows:
        cells = dict(zip(table.header, row.cells, strict=True))
        prompts.setdefault(cells["prompt"], []).append(cells)
    return prompts


def graded(rows: Rows, everyone: Rows) -> Graded:
    scores = [float(row["score"]) for row in everyone]
    return Graded(
        [row["text"] for row in rows],
        [float(row["score"]) for row in rows],
        [row.get("reference", "") for row in rows],
        (int(min(scores)), int(np.ceil(max(scores)))),
        everyone[0].get("question", ""),
    )


def is_reported(row: dict[str, str]) -> bool:
    return int(row["id"]) % 4 != 0


@dataclass(frozen=True)
class Prompt:
    corpus: str
    pool: Graded
    test: Graded | None

    def split(self, seed: int) -> tuple[Graded, Graded]:
        """A class of essays in random order, to train on some of, and other essays to test on."""
        mixed = self.pool.sample(None, seed)
        return mixed.only(range(CLASS)), self.test or mixed.only(range(CLASS, len(mixed.texts)))


def _drawn(rows: Rows, count: int | None = None) -> Rows:
    reported = [row for row in rows if row["split"] != "test" and is_reported(row)]
    return [reported[at] for at in np.random.default_rng(0).permutation(len(reported))[:count]]


def class_sized(folder: Path) -> Iterator[Prompt]:
    """ASAP-SAS, tested on its own test split, and ASAP-AES 3-6, tested on every essay outside the class."""
    for rows in load(folder, "asap_sas").values():
        test = [row for row in rows if row["split"] == "test"]
        yield Prompt("ASAP-SAS", graded(_drawn(rows, 520), rows), graded(test, rows))
    for name, rows in load(folder, "asap_aes").items():
        if name in ("3", "4", "5", "6"):
            yield Prompt("ASAP-AES 3–6", graded(_drawn(rows), rows), None)
