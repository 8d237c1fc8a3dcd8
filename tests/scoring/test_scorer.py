import gzip
import json
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from config.readers import load_exam
from scoring.auto import process
from scoring.encoder import Encoder
from scoring.errors import TooLittleEvidence, UnreadableScorer
from scoring.metrics import qwk
from scoring.review import Reason
from scoring.scorer import Scorer
from scoring.training import train
from tests.support.essays import POINTS, QUESTION, answers, encoder, scorer

UNSEEN, TRUTH = answers(30, seed=1)
BEST = UNSEEN[4]


def scores(trained, texts=UNSEEN):
    return [result.score for result in trained.score(texts, encoder())]


def test_it_scores_unseen_essays_and_knows_how_well():
    reached, claimed = qwk(TRUTH, scores(scorer())), scorer().agreement
    assert reached > 0.85
    assert claimed.low < claimed.qwk < claimed.high
    assert claimed.qwk == pytest.approx(reached, abs=0.1)


def test_probabilities_and_intervals_fit_the_score():
    results = scorer().score(UNSEEN, encoder())
    for result in results:
        low, high = result.interval
        assert list(result.probabilities) == [1, 2, 3, 4, 5]
        assert sum(result.probabilities.values()) == pytest.approx(1, abs=1e-4)
        assert result.confidence == result.probabilities[result.score]
        assert low <= result.score <= high
        assert sum(result.probabilities[grade] for grade in range(low, high + 1)) >= 0.7999
    held = [r.interval[0] <= grade <= r.interval[1] for r, grade in zip(results, TRUTH, strict=True)]
    assert np.mean(held) >= 0.8
    assert np.mean([result.review for result in results]) <= 0.3


def test_an_essay_scores_the_same_alone_in_a_batch_and_from_another_thread():
    texts = [*UNSEEN[:5], " ".join(UNSEEN[:6])]
    together = scorer().score(texts, Encoder())
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(lambda text: scorer().score([text], Encoder())[0], texts)) == together


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" \u200b\n", Reason.EMPTY),
        ("?!...", Reason.EMPTY),
        ("Las plantas necesitan luz del sol, agua, aire y minerales del suelo.", Reason.WRONG_LANGUAGE),
        ("植物が育つには、日光と水と空気と土の養分が必要である。", Reason.WRONG_LANGUAGE),
        ("It is the best team in the league and it has a goal for the cup in the final.", Reason.OFF_TOPIC),
        (QUESTION.upper(), Reason.COPIES_PROMPT),
        ("It needs sunlight to make its food. " * 3, Reason.REPETITIVE),
        (" ".join(random.Random(0).sample(BEST.split(), len(BEST.split()))), Reason.WORD_SALAD),
        ("sunlight, water, roots, carbon, air, minerals, soil, nutrients, leaves", Reason.WORD_SALAD),
        (" ".join(UNSEEN[:4]), Reason.UNUSUAL_LENGTH),
    ],
)
def test_odd_texts_are_flagged(text, reason):
    (result,) = scorer().score([text], encoder())
    assert result.review
    assert reason in result.reasons
    assert (result.score is None) == (reason in (Reason.EMPTY, Reason.WRONG_LANGUAGE))


def test_a_saved_scorer_is_versioned_data_and_scores_alike():
    saved = scorer().to_bytes()
    document = json.loads(gzip.decompress(saved))
    assert (document["version"], document["content"]["encoder_revision"]) == (1, encoder().revision)
    assert Scorer.from_bytes(saved).score(UNSEEN, encoder()) == scorer().score(UNSEEN, encoder())
    later = gzip.compress(json.dumps(document | {"version": 2}).encode(), 1)
    for data, reason in ((later, "newer"), (saved[:-9], "damaged"), (gzip.compress(b"[]"), "damaged")):
        with pytest.raises(UnreadableScorer) as caught:
            Scorer.from_bytes(data)
        assert caught.value.reason == reason


def test_training_again_encodes_nothing_and_gives_the_same_scorer():
    before, encoded = scorer().to_bytes(), []
    cache = {encoder().key(text): encoder()._cache.get(encoder().key(text)) for text in answers(60)[0]}
    watched = Encoder(cache=cache, progress=lambda done, total: encoded.append(total))
    assert train(*answers(60), encoder=watched, prompt=QUESTION).to_bytes() == before
    assert not encoded


@pytest.mark.parametrize(
    ("texts", "grades", "reason"),
    [
        (*answers(9), "too_few"),
        (answers(5)[0] * 4, [1, 2, 3, 4, 5] * 4, "too_few"),
        (UNSEEN, [3] * 30, "one_grade"),
    ],
)
def test_too_little_evidence_is_refused(texts, grades, reason):
    with pytest.raises(TooLittleEvidence) as caught:
        train(texts, grades, encoder=encoder())
    assert caught.value.reason == reason


def test_random_grades_give_no_score_even_when_every_row_is_repeated():
    texts, grades = answers(60)
    results = []
    for seed in range(10):
        random.Random(seed).shuffle(grades)
        results += train(texts * 2, grades * 2, encoder=encoder()).score([BEST], encoder())
    assert sum(result.score is None and result.reasons == (Reason.WEAK_SCORER,) for result in results) >= 7
    assert sum(result.review for result in results) >= 9


@pytest.mark.parametrize(
    ("regrade", "scale"),
    [
        (lambda grade, at: 12 * grade - at % 7, (0, 60)),
        (lambda grade, at: grade - at % 2 / 2, (0, 5)),
        (lambda grade, at: int(grade > 3), (0, 1)),
        (lambda grade, at: grade - 3, (-2, 2)),
        (lambda grade, at: max(grade, 2), (1, 10)),
    ],
)
def test_any_scale_works_and_scores_stay_among_the_grades_given(regrade, scale):
    texts, grades = answers(60)
    grades = [regrade(grade, at) for at, grade in enumerate(grades)]
    found = scores(train(texts, grades, encoder=encoder(), scale=scale))
    assert qwk([regrade(grade, at) for at, grade in enumerate(TRUTH)], found) > 0.65
    assert np.floor(min(grades)) <= min(found) < max(found) <= max(grades)


def test_many_essays_bring_in_trees_and_several_processes(monkeypatch):
    monkeypatch.setattr(process, "_LARGEST_EXACT", 60)
    trained = Scorer.from_bytes(train(*answers(110), encoder=encoder()).to_bytes())
    assert trained.model.share_of_trees > 0
    assert min(qwk(TRUTH, scores(trained)), trained.agreement.qwk) > 0.85


def test_the_explanation_names_the_points_made_and_the_nearest_graded_essay():
    text = "We have a plant in the garden. The soil gives it minerals. It grows for a long time."
    assert scorer().explain(text, encoder()).raised[0].text == "The soil gives it minerals."
    texts, grades = answers(60)
    nearest = scorer().explain(texts[7], encoder()).similar[0]
    assert (nearest.index, nearest.text, nearest.grade) == (7, texts[7], grades[7])
    assert scorer().explain("", encoder()).raised == []


def test_japanese_scores_alike_in_full_and_half_width():
    (prompt,) = load_exam("essay-ja").exam.prompts
    samples = prompt.samples[:40]
    trained = train([one.text for one in samples], [one.grade for one in samples], encoder=encoder())
    body = max(prompt.samples[40:], key=lambda one: one.grade).text
    full, half = trained.score([body + "スマホは１日３０分（ＯＫ）。", body + "ｽﾏﾎは1日30分(OK)｡"], Encoder())
    assert full == half
    assert full.score >= 4


def test_a_scorer_that_learnt_from_references_scores_nothing_without_one():
    pairs = [(text, ways[0], 5 if text in ways else 1) for ways in POINTS for each in POINTS for text in each]
    texts, references, grades = zip(*pairs, strict=True)
    trained = train(texts, grades, reference=references, encoder=encoder())
    right, wrong, bare = trained.score(
        ["It wants sunshine."] * 3, encoder(), [POINTS[0][0], POINTS[3][0], ""]
    )
    assert right.score > wrong.score
    assert (bare.score, Reason.NO_REFERENCE in bare.reasons) == (None, True)


def test_chinese_is_scored_and_checked_like_english():
    points = ("植物需要阳光来制造养分。", "根从地下吸收水分。", "叶子吸收二氧化碳。", "土壤提供矿物质。")
    fillers = ("植物是有生命的。", "我家花园里有植物。", "春天的花很漂亮。", "它有绿色的茎。", "它生长很久。")
    chance, grades = random.Random(0), [1 + place % 5 for place in range(50)]
    parts = [chance.sample(points, grade - 1) + chance.sample(fillers, 6 - grade) for grade in grades]
    texts = ["".join(chance.sample(sentences, 5)) for sentences in parts]
    trained = train(texts[:30], grades[:30], encoder=encoder())
    assert qwk(grades[30:], scores(trained, texts[30:])) > 0.8
    shuffled, korean = trained.score(
        ["".join(chance.sample(texts[4], len(texts[4]))), "식물은 햇빛과 물과 공기 그리고 양분이 필요하다."],
        encoder(),
    )
    assert shuffled.review or shuffled.score == 1
    assert korean.reasons == (Reason.WRONG_LANGUAGE,)
