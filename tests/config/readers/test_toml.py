import pytest

from config.readers import load_exam, read_exam, write_toml
from tests.support.files import keys, read, refusal, told

ITEM = '[[items]]\ntext = "Q"\nchoices = ["x", "y"]\ncorrect = "y"\n'


def test_kinds_and_keys_need_no_ceremony():
    reading = read(
        '[[items]]\nquestion = "a"\nchoices = [2, 1]\nanswer = 2\n'
        '[[items]]\ntext = "b"\nchoices = ["x", "y"]\ncorrect = "B"\n'
        '[[items]]\ntext = "c"\ncorrect = false\n'
        '[[items]]\ntext = "d"\ncorrect = 1.5\ntolerance = 0.1\n'
    )
    assert [item.kind for item in reading.exam.items] == ["single", "single", "truefalse", "number"]
    assert keys(reading) == [("2",), ("y",), ("False",), ("1.5",)]


def test_the_key_follows_a_translation():
    exam = read(ITEM + 'ja.choices = ["あ", "い"]').exam
    [item] = exam.in_language("ja").items
    assert (item.text, item.choices, item.correct) == ("Q", ("あ", "い"), ("い",))
    assert exam.in_language("en") is exam


def test_ratings_share_a_scale_and_are_a_health_check_unless_told():
    text = '[scale]\nchoices = ["No", "Yes"]\npoints = [1, 2]\n[[items]]\ntext = "a"\nreverse = true\n'
    exam = read(text + '[[items]]\ntext = "b"\nsafety = true').exam
    assert [(item.points, item.worrying_from) for item in exam.items] == [((2, 1), None), ((1, 2), 2)]
    assert exam.health is not None
    assert read("health = false\n" + text).exam.health is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ITEM + "text = oops", (5, "not_toml")),
        (ITEM + ITEM.replace('correct = "y"', 'correct = "z"'), (5, "key_not_a_choice")),
        (ITEM + 'explaination = "x"', (1, "unknown_key")),
        (ITEM + 'ja.choices = ["あ"]', (1, "translation_choices")),
        (ITEM + "safety = true", (1, "only_for_ratings")),
        (ITEM + "[length]\nquestions = 2", (None, "too_many")),
        (ITEM + "[length]\ncost = nan", (5, "bad_value")),
        (ITEM + '[[prompts]]\ntext = "P"\nmin_length = 9\nmax_length = 5', (5, "essay_lengths")),
        ('levels = ["a", "a"]\n' + ITEM, (None, "level_names")),
        ('encoder = "some/model"\n' + ITEM, (1, "unknown_key")),
        ("version = 2\n" + ITEM, (None, "other_version")),
    ],
)
def test_any_fault_refuses_the_file(text, expected):
    assert refusal(read, text, "a.toml") == [expected]


def test_items_and_pictures_beside_the_file(tmp_path):
    folder = tmp_path / "unit"
    folder.mkdir()
    (tmp_path / "outside.png").write_bytes(b"private")
    (folder / "cat.png").write_bytes(b"cat")
    (folder / "q.csv").write_text(
        "Question,Answer,Picture\na,x,cat.png\nb,y,../outside.png", encoding="utf-8"
    )
    (folder / "t.toml").write_text('title = "Unit"\nitems = "q.csv"', encoding="utf-8")
    reading = load_exam(folder / "t.toml")
    assert (reading.exam.title, reading.media) == ("Unit", {"cat.png": b"cat"})
    assert (told(reading.skipped), reading.skipped[0].source) == ([(3, "media_missing")], "q.csv")


def test_an_upload_reads_none_of_the_servers_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "q.csv").write_text("question,answer,text,grade\na,b,c,1", encoding="utf-8")
    (tmp_path / "a.png").write_bytes(b"private")
    for text in ('items = "q.csv"', '[[prompts]]\ntext = "P"\nsamples = "q.csv"'):
        assert refusal(read, text, str(tmp_path / "t.toml")) == [(1, "file_not_beside")]
    assert refusal(read, ITEM + 'picture = "a.png"') == [(1, "media_missing")]


@pytest.mark.parametrize(
    "text",
    [
        "item,high,low\ne1,0.9,0.00001\nprior,0.3,0.7",
        "item,a,b1,b2\ni,1.5,-1,1\nj,1,0,",
        'Question,A,B,Answer,Shuffle\n"a [\n  1,\n]",x,All of the above,B,yes\nb,True,False,A,yes\nc,,,50%,',
    ],
)
def test_written_toml_reads_back_the_same(text):
    exam = read(text, "a.csv").exam
    assert read_exam(write_toml(exam).encode(), "other.toml", "ja").exam == exam
