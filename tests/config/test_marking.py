import pytest

from config.exam import Item, Response
from config.marking import outcome, points, understand
from config.readers.draft import oral_item, true_false_item


def item(kind, choices=(), correct=(), **more):
    return Item(id="q", text="?", kind=kind, choices=choices, correct=correct, **more)


def chosen(question, typed, order=()):
    response = understand(question, typed, order)
    return response and response.chosen


VERBS = item("single", ("go", "goes", "going"), ("goes",))
FRUIT = item("multiple", ("apple", "leek", "pear", "salt, fine"), ("apple", "pear"))
OFTEN = item("rating", ("Never", "Sometimes", "Often"), points=(2, 1, 0))


@pytest.mark.parametrize("typed", ["A", "a", "ａ", "A)", "(a)", "a.", "goes", " GOES. ", "A) goes"])
def test_a_choice_by_its_shown_letter_or_its_text(typed):
    assert chosen(VERBS, typed, (1, 2, 0)) == (1,)


@pytest.mark.parametrize("typed", ["", "D", "2", "hello", "A) go", "a, b", "g" * 1000])
def test_what_names_no_one_choice_is_no_answer(typed):
    assert chosen(VERBS, typed, (1, 2, 0)) is None


def test_a_letter_that_is_also_another_choice_is_not_guessed():
    articles = item("single", ("the", "a", "an"), ("a",))
    assert chosen(articles, "a") is None
    assert chosen(articles, "a)") == (0,)
    assert chosen(articles, "a", (1, 0, 2)) == (1,)


def test_a_number_is_a_choices_text_and_never_its_place():
    numbers = item("single", ("2", "4", "0.5"), ("4",))
    assert [chosen(numbers, typed) for typed in ("2", "４", "0,5", "1")] == [(0,), (1,), (2,), None]


def test_choices_that_differ_only_in_case_are_told_apart():
    capitals = item("single", ("Paris", "paris"), ("Paris",))
    assert [chosen(capitals, typed) for typed in ("paris", "PARIS")] == [(1,), None]


@pytest.mark.parametrize("typed", ["A, C", "c a", "ac", "CA", "Ａ、Ｃ", "a and c", "pear, apple"])
def test_several_choices(typed):
    assert outcome(FRUIT, understand(FRUIT, typed)) == 1


def test_several_choices_must_be_exactly_right():
    assert [outcome(FRUIT, understand(FRUIT, typed)) for typed in ("a", "abc", "salt, fine")] == [0, 0, 0]
    assert [chosen(FRUIT, typed) for typed in ("bad", "a, z", "a a")] == [None, None, None]


@pytest.mark.parametrize(
    ("typed", "right"), [("f", 1), ("No", 1), ("×", 1), ("TRUE", 0), ("はい", 0), ("b", 1)]
)
def test_true_or_false(typed, right):
    question = true_false_item("Whales are fish.", "false")
    assert outcome(question, understand(question, typed)) == right


def test_an_oral_item_is_right_by_its_first_button():
    question = oral_item("e1").in_language("ja")
    assert [outcome(question, understand(question, typed)) for typed in ("正解", "wrong")] == [1, 0]


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        ("new  york", 1),
        ("Ｎｅｗ　Ｙｏｒｋ .", 1),
        ("it’s", 1),
        ("York", 0),
        ("NewYork", 0),
        ("夏目 漱石", 1),
        ("3cm", 1),
    ],
)
def test_short_text(typed, right):
    question = item("text", correct=("New York", "it's", "夏目漱石", "3 cm"))
    assert outcome(question, understand(question, typed)) == right


@pytest.mark.parametrize(
    ("typed", "right"), [("0.4", 1), ("０，２", 1), ("1/3", 1), ("0.41", 0), ("-0.3", 0)]
)
def test_a_number_within_its_tolerance(typed, right):
    question = item("number", correct=("0.3",), tolerance=0.1)
    assert outcome(question, understand(question, typed)) == right
    assert understand(question, "about three") is None


@pytest.mark.parametrize(
    ("key", "tolerance", "right", "wrong"),
    [
        ("50%", 1, ("51%", "49", "0.5", "1/2"), ("0", "1", "0.5%")),
        ("1%", 0, ("１％", "0,01"), ("100%",)),
        ("0.25", 0.01, ("25%", "25.5 %"), ("27%",)),
        ("2", 2, ("3%",), ("90%",)),
        ("-3.5", 0, ("-3.5.", "-3,5.", "ー３。５", "-3½", "-3 1/2"), ("3.5",)),
    ],
)
def test_numbers_as_people_type_them(key, tolerance, right, wrong):
    question = item("number", correct=(key,), tolerance=tolerance)
    marks = {typed: outcome(question, understand(question, typed)) for typed in (*right, *wrong)}
    assert marks == dict.fromkeys(right, 1) | dict.fromkeys(wrong, 0)


def test_a_power_is_not_read_as_more_digits():
    assert understand(item("number", correct=("102",)), "10²") is None


def test_a_bare_number_picks_a_rating_only_if_its_label_shows_it():
    assert [chosen(OFTEN, typed) for typed in ("0", "1", "2", "often")] == [None, None, None, (2,)]
    numbered = item("rating", ("0 = never", "1 = often", "2-3 days"), points=(0, 1, 2))
    assert [chosen(numbered, typed) for typed in ("１", "2")] == [(1,), None]


def test_a_ratings_outcome_is_its_choice_and_its_points_follow():
    assert points(OFTEN, outcome(OFTEN, Response(chosen=(0,)))) == 2


@pytest.mark.parametrize(
    "question", [VERBS, FRUIT, item("text", correct=("a",)), item("number", correct=("0",))]
)
def test_not_knowing_is_wrong_and_declining_is_neither(question):
    assert (outcome(question, Response(typed="")), outcome(question, Response())) == (0, None)
