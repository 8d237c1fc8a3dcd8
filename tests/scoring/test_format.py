"""Scorers as format 1 saved them, which every later release must open. Never regenerate the fixture."""

from pathlib import Path

import pytest

from scoring.encoder import Encoder
from scoring.metrics import qwk
from scoring.prompts import Scorers
from scoring.saving import from_bytes
from tests.support.essays import answers

FIXTURE = Path(__file__).with_name("fixtures") / "format-1.scorer"


@pytest.mark.parametrize(
    ("recipe", "least"), [("auto", 0.9), ("bert-bow-svr", 0.7), ("bert-bow-xgboost", 0.6)]
)
def test_a_scorer_of_format_1_still_scores(recipe, least):
    scorer = from_bytes(Scorers, FIXTURE.read_bytes()).own[recipe]
    texts, grades = answers(20, seed=1)
    results = scorer.score(texts, Encoder(scorer.encoder_name, revision=scorer.encoder_revision))
    assert qwk(grades, [result.score for result in results]) > least
