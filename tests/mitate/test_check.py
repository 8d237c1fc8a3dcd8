import json
import subprocess
import sys

QUIZ = "Question,A,B,Answer\nShe ___.,go,goes,B\nBroken,x,y,D\n"


def check(tmp_path, text, *flags):
    (tmp_path / "quiz.csv").write_text(text, encoding="utf-8")
    command = [sys.executable, "-m", "mitate", "check", "quiz.csv", *flags]
    return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)


def test_skipped_rows_alone_are_no_error(tmp_path):
    done = check(tmp_path, QUIZ, "--json")
    result = json.loads(done.stdout)
    [item], [skipped] = result["items"], result["skipped"]
    assert (done.returncode, item["text"], item["choices"], item["correct"]) == (
        0,
        "She ___.",
        ["go", "goes"],
        ["goes"],
    )
    assert skipped["row"] == 3


def test_the_listing_stars_the_key(tmp_path):
    output = check(tmp_path, QUIZ).stdout
    assert "      go\n    * goes\n" in output
    assert "Skipped: quiz.csv, row 3: The answer “D” is not among the choices" in output


def test_an_unusable_file_exits_2(tmp_path):
    done = check(tmp_path, QUIZ.replace(",B\n", ",\n"), "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("quiz.csv, row 2: No correct answer is given.")
