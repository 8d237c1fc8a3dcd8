import numpy as np
import pytest
from scipy.stats import t as student
from sklearn.metrics import cohen_kappa_score
from sklearn.svm import SVR

from scoring.calibration import Calibration
from scoring.choosing import choose_next
from scoring.copies import near_copies
from scoring.evaluation import deal_essays
from scoring.grams import word_codes
from scoring.metrics import agreement, paired_t_test, qwk, round_half_up
from scoring.paper import Support
from scoring.prompts import Graded
from scoring.text import normalise, sentences, words
from scoring.trees import Forest
from scoring.word_order import WordOrder
from tests.support.essays import answers, encoder


@pytest.mark.parametrize("seed", range(5))
def test_qwk_is_scikit_learns_even_where_a_grade_is_unused(seed):
    grades, scores = np.random.default_rng(seed).choice([0, 1, 3, 6], size=(2, 40))
    expected = cohen_kappa_score(grades, scores, labels=range(7), weights="quadratic")
    assert qwk(grades, scores) == pytest.approx(expected)


def test_agreement_and_rounding():
    found = agreement([1, 2, 3, 4], [1, 3, 5, 4])
    assert (found.exact, found.adjacent, found.bias) == (0.5, 0.75, 0.75)
    assert qwk([2, 2], [2, 2]) == 0
    assert round_half_up([0.5, 1.5, 2.5, 2.49]).tolist() == [1, 2, 3, 2]


def test_the_paired_t_test():
    assert paired_t_test([2, 4, 6], [1, 2, 3]) == pytest.approx(2 * student.sf(2 * 3**0.5, df=2))
    assert paired_t_test([1, 2], [1, 2]) is None


def test_saved_learners_predict_as_their_libraries_do():
    import xgboost

    random = np.random.default_rng(0)
    rows, unseen = random.integers(-9, 9, size=(2, 80, 6)).astype(np.float32)
    grades = rows[:, 1] * (rows[:, 4] > 0) + random.normal(size=80)
    assert Support.fit(rows, grades).predict(unseen) == pytest.approx(
        SVR().fit(rows, grades).predict(unseen), abs=1e-2
    )
    columns, options = np.array([1, 2, 4]), {"max_depth": 4, "base_score": grades.mean(), "nthread": 1}
    booster = xgboost.train(options, xgboost.DMatrix(rows[:, columns], grades), 20)
    ours = Forest.grow(rows, grades, columns, 20, max_depth=4).predict(unseen)
    assert ours == pytest.approx(booster.inplace_predict(unseen[:, columns]), abs=1e-3)


@pytest.mark.parametrize("top", [3, 12, 60])
def test_intervals_hold_four_grades_in_five_and_scores_spread_as_grades_do(top):
    random = np.random.default_rng(top)
    raw = top * random.normal(0.5, 0.17, 2300)
    grades = round_half_up(raw + top * random.normal(0, 0.12, 2300)).clip(0, top).astype(float)
    fitted = Calibration.fit(raw[:300], grades[:300], (0, top), stretched=True)
    scores = fitted.scores(raw[300:])
    low, high = np.array(
        [fitted.interval(*one) for one in zip(fitted.chances(raw[300:]), scores, strict=True)]
    ).T
    assert 0.78 <= np.mean((low <= grades[300:]) & (grades[300:] <= high)) < (0.98 if top < 5 else 0.9)
    assert scores.std() == pytest.approx(grades.std(), rel=0.15)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ｔｈｅ cat's ﬁne, Señor!", ["the", "cat", "s", "fine", "señor"]),
        ("私はＡＩが好きです。", ["私", "は", "ai", "が", "好き", "です"]),
        ("我喜欢AI。", ["我", "喜", "欢", "ai"]),
        ("나는 학교에 간다.", ["나는", "학교에", "간다"]),
        ("मैं किताब पढ़ता हूँ।", ["मैं", "किताब", "पढ़ता", "हूँ"]),
    ],
)
def test_words_in_any_script(text, expected):
    assert words(normalise(text)) == expected


def test_sentences():
    assert sentences(normalise("It is 3.5 m. 本当？はい。Yes")) == ["It is 3.5 m.", "本当?", "はい。", "Yes"]


def test_near_copies_are_found_but_not_short_answers_or_a_quoted_prompt():
    prompt = "Some people say that all cities should ban private cars from their centres within ten years."
    own = "My grandmother cannot walk far, and the bus stops a long way from her doctor, so she needs a car."
    texts = [
        own,
        "Yes I agree.",
        prompt + " No.",
        own.replace("long", "great").upper(),
        "Yes I agree.",
        prompt,
    ]
    assert [(copy.first, copy.second) for copy in near_copies(texts, prompt=prompt)] == [(0, 3)]
    assert near_copies(["", ""]) == near_copies([]) == []


def test_choosing_covers_every_kind_of_essay_and_what_is_not_graded_yet():
    kinds = ("It needs sunlight", "We went to the football match", "The soil gives it minerals")
    texts = ["", *(f"{kind} {when}." for kind in kinds for when in ("today", "each day", "as well", "now"))]
    assert {(place - 1) // 4 for place in choose_next(texts, 3, encoder())} == {0, 1, 2}
    assert choose_next(texts, 1, encoder(), graded=texts[1:3] + texts[9:11])[0] in range(5, 9)
    everything = choose_next([*texts, texts[1]], 99, encoder())
    assert (sorted(everything), everything[-2:]) == (list(range(14)), [0, 13])
    assert choose_next(texts[1:2], 5, encoder()) == [0]


def test_a_repeated_essay_never_lands_on_both_sides_of_a_fold():
    texts, grades = answers(20)
    folds = deal_essays(Graded(texts + texts, grades + grades, [""] * 40, (1, 5)), 4, seed=0)
    assert folds[:20].tolist() == folds[20:].tolist()
    assert np.bincount(folds).tolist() == [10] * 4


def test_keywords_in_their_order_lack_the_words_that_hold_sentences_together():
    texts = answers(60)[0]
    order = WordOrder.fit([word_codes(words(text)) for text in texts])
    whole = words(" ".join(texts[:3]))
    assert not order.lacks_glue(word_codes(whole))
    assert order.lacks_glue(word_codes([word for word in whole if len(word) > 3]))
