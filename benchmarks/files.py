"""Time the checking of an upload, and the xlsx writer beside XlsxWriter's own.

Run from the repository's root: python -m benchmarks.files
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from io import BytesIO
from pathlib import Path

from xlsxwriter import Workbook

from benchmarks.tables import print_table
from config.readers import read_exam, write_toml
from config.sheets import Cell, Sheet, write_csv, write_xlsx


def _seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def _uploads(count: int) -> dict[str, bytes]:
    header = ["Question", "A", "B", "C", "D", "Answer"]
    rows = [
        [f"Which word completes sentence {number}?", *(f"word {number}{end}" for end in "wxyz"), "B"]
        for number in range(count)
    ]
    aiken = "".join("{}\nA) {}\nB) {}\nC) {}\nD) {}\nANSWER: {}\n\n".format(*row) for row in rows)
    gift = "".join("{} {{~{} ={} ~{} ~{}}}\n\n".format(*row) for row in rows)
    return {
        "quiz.xlsx": write_xlsx([Sheet("Questions", header, rows)]),
        "quiz.csv": write_csv([header, *rows]),
        "quiz.txt": aiken.encode(),
        "quiz.gift": gift.encode(),
        "quiz.toml": write_toml(read_exam(aiken.encode()).exam).encode(),
    }


def _time_checking(name: str, data: bytes, count: int) -> list[str]:
    assert len(read_exam(data, name).exam.items) == count
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / name
        path.write_bytes(data)
        command = [sys.executable, "-m", "mitate", "check", str(path), "--json"]
        whole = _seconds(partial(subprocess.run, command, check=True, capture_output=True), 3)
    return [name, f"{_seconds(partial(read_exam, data, name), 3):.2f}", f"{whole:.2f}"]


def _with_xlsxwriter(header: list[str], rows: list[list[Cell]]) -> None:
    with Workbook(BytesIO(), {"strings_to_formulas": False, "strings_to_urls": False}) as book:
        page = book.add_worksheet()
        for number, row in enumerate([header, *rows]):
            page.write_row(number, 0, row)


def _time_writing(count: int) -> list[str]:
    header = ["number", "name", "item", "answer", "outcome", "seconds"]
    rows: list[list[Cell]] = [
        [f"{row // 20:06}", f"学生 {row // 20}", f"q{row % 60}", f"word {row % 240}", row % 2, row % 977 / 10]
        for row in range(count)
    ]
    ours = _seconds(partial(write_xlsx, [Sheet("Answers", header, rows)]), 2)
    theirs = _seconds(partial(_with_xlsxwriter, header, rows), 2)
    return [f"{count:,}", f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}"]


def main() -> None:
    checks = (_time_checking(name, data, 1000) for name, data in _uploads(1000).items())
    print_table(["1,000 items", "Reading an upload (s)", "`mitate check` (s)"], checks)
    print_table(
        ["Rows of 6 cells", "Mitate (s)", "XlsxWriter (s)", "Ratio"], map(_time_writing, (20_000, 200_000))
    )


if __name__ == "__main__":
    main()
