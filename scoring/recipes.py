"""Names and limits that a caller may need without loading anything."""

from enum import StrEnum

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PAPER_ENCODER = "google-bert/bert-base-multilingual-cased"
"""A plain BERT, as the paper's recipes expect, which reads English as well as Japanese."""
LEAST_GRADED = 10

Scale = tuple[int, int]
"""The lowest and the highest score."""


class Recipe(StrEnum):
    AUTO = "auto"
    BERT_SVR = "bert-svr"
    BERT_XGBOOST = "bert-xgboost"
    BERT_BOW_SVR = "bert-bow-svr"
    BERT_BOW_XGBOOST = "bert-bow-xgboost"

    @property
    def default_encoder(self) -> str:
        return DEFAULT_ENCODER if self is Recipe.AUTO else PAPER_ENCODER
