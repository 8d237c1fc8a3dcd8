"""Time `mitate export` and `mitate report` on a store of 10,000 simulated attempts.

Run from the repository's root: python -m benchmarks.results
"""

import argparse
import asyncio
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.tables import print_table
from bot.store import open_store
from config.exam import Exam, Prompt
from config.measurement import Length
from config.settings import Settings
from tests.support.cohorts import TEST, picks, plant_large_class
from tests.support.people import quiz, right_or_wrong

_ESSAY = {"text": "地域の防災訓練に参加して、日頃の備えが大切だと考えた。" * 15, "score": 3}
_PROMPTS = tuple(Prompt(id=f"p{number}", text=f"Prompt {number}") for number in (1, 2, 3))
_SHORT = Length(stop="short")

# The test, and how many of its items each person is asked.
CASES = {
    "20 questions": (quiz(20), 20),
    "60 questions": (quiz(60), 60),
    "15 of 60, adaptive": (quiz(60, length=_SHORT), 15),
    "30 of 500, adaptive": (quiz(500, length=_SHORT), 30),
    "3 essays of 400 characters": (quiz(0, prompts=_PROMPTS), 0),
}
OUTPUTS = {"xlsx": "export", "csv": "export", "html": "report"}


async def fill_store(folder: Path, exam: Exam, asked: int, people: int) -> None:
    marks, _ = right_or_wrong(people, len(exam.items))
    marks[np.random.default_rng(0).random(marks.shape).argsort(axis=1) >= asked] = -1
    rows, essays = picks(marks), [_ESSAY] * len(exam.prompts)
    async with await open_store(Settings(_env_file=None, redis_url=None, mitate_data_dir=folder)) as store:
        await plant_large_class(store, "1", exam, rows, essays=essays)


def time_command(folder: Path, suffix: str) -> str:
    """From the process's start to its end."""
    out = folder / f"out.{suffix}"
    command = [sys.executable, "-m", "mitate", OUTPUTS[suffix], TEST, "--out", str(out)]
    environment = {**os.environ, "MITATE_DATA_DIR": str(folder), "REDIS_URL": ""}
    began = time.perf_counter()
    subprocess.run(command, env=environment, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return f"{time.perf_counter() - began:.1f} s, {out.stat().st_size / 1e6:.1f} MB"


def measure(case: str, attempts: int) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(fill_store(Path(folder), *CASES[case], attempts))
        return [case, *(time_command(Path(folder), suffix) for suffix in OUTPUTS)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--attempts", type=int, default=10_000)
    attempts = parser.parse_args().attempts
    rows = (measure(name, attempts) for name in CASES)
    print_table([f"{attempts:,} attempts of", "xlsx", "CSV", "Report"], rows)


if __name__ == "__main__":
    main()
