"""Names and limits that a caller may need without loading anything."""

from enum import StrEnum

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LEAST_GRADED = 10

Scale = tuple[int, int]
"""The lowest and the highest score."""


class Recipe(StrEnum):
    AUTO = "auto"
    BERT_SVR = "bert-svr"
    BERT_XGBOOST = "bert-xgboost"
    BERT_BOW_SVR = "bert-bow-svr"
    BERT_BOW_XGBOOST = "bert-bow-xgboost"
