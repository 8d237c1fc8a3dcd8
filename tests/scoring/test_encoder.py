import numpy as np
import pytest

from scoring.cache import DiskCache
from scoring.encoder import Encoder
from scoring.errors import EncoderUnavailable
from scoring.metrics import qwk
from scoring.recipes import Recipe
from scoring.scorer import Scorer
from scoring.training import train
from scoring.vectors import TokenVectors
from tests.support.essays import encoder, scorer

WORDS = ["植物", "日光", "水", "空気", "養分", "庭", "花", "学校", "は", "が", "と", "必要", "だ", "。"]
NEEDS, OTHERS = WORDS[1:5], WORDS[5:8]


@pytest.fixture(scope="module")
def tohoku_like(tmp_path_factory):
    """A tiny BERT with the tokenizer of Tohoku University's: MeCab with IPADIC, then WordPiece."""
    import torch
    from transformers import BertConfig, BertJapaneseTokenizer, BertModel

    folder = tmp_path_factory.mktemp("bert-japanese")
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
    (folder / "vocab.txt").write_text("\n".join(vocabulary), encoding="utf-8")
    options = {"word_tokenizer_type": "mecab", "mecab_kwargs": {"mecab_dic": "ipadic"}}
    BertJapaneseTokenizer(str(folder / "vocab.txt"), **options).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 20, "intermediate_size": 20, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(vocabulary), max_position_embeddings=30, **sizes)).save_pretrained(
        folder
    )
    return str(folder)


def japanese_answers(count, seed):
    random, grades = np.random.default_rng(seed), [1 + place % 5 for place in range(count)]
    named = ([*random.permutation(NEEDS)[: grade - 1], *random.choice(OTHERS, 6 - grade)] for grade in grades)
    return [f"植物は{'と'.join(random.permutation(things))}が必要だ。" for things in named], grades


def test_a_mecab_model_is_given_words(tohoku_like):
    (ids,) = Encoder(tohoku_like).token_ids(["植物は水と日光が必要だ。"])
    assert [WORDS[token - 5] for token in ids] == ["植物", "は", "水", "と", "日光", "が", "必要", "だ", "。"]


@pytest.mark.parametrize("recipe", Recipe)
def test_every_recipe_trains_saves_and_scores_on_a_folder(tohoku_like, recipe):
    reader, (texts, grades) = Encoder(tohoku_like), japanese_answers(25, seed=1)
    trained = train(*japanese_answers(60, seed=0), encoder=reader, recipe=recipe)
    found = Scorer.from_bytes(trained.to_bytes()).bare_scores(texts, Encoder(trained.encoder_name))
    assert found == trained.bare_scores(texts, reader)
    if recipe not in (Recipe.BERT_SVR, Recipe.BERT_XGBOOST):  # An untrained network's [CLS] says little.
        assert qwk(grades, found) > 0.7


def test_a_long_essay_is_read_to_its_end(tohoku_like):
    reader = Encoder(tohoku_like)
    one, other = reader.token_vectors(["花と" * 100 + "水", "花と" * 100 + "庭"])
    assert len(one.sizes) > 201
    assert not np.array_equal(one.tokens()[-2], other.tokens()[-2])


def test_a_scorer_refuses_another_encoder(tohoku_like):
    with pytest.raises(EncoderUnavailable, match="not the model"):
        scorer().score(["A plant."], Encoder(tohoku_like))


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(EncoderUnavailable) as caught:
        Encoder(str(tmp_path)).warm()
    assert caught.value.name == str(tmp_path.resolve())


def test_the_disk_cache_serves_a_later_run_and_holds_no_text(tmp_path):
    encoded = []
    for _ in range(2):
        reader = Encoder(cache=DiskCache(tmp_path / "cache"), progress=lambda done, _: encoded.append(done))
        (vectors,) = reader.token_vectors(["A secret garden."])
    assert encoded == [0, 1]
    assert np.array_equal(vectors.tokens(), encoder().token_vectors(["A secret garden."])[0].tokens())
    assert not any(b"secret" in path.read_bytes() for path in tmp_path.iterdir())


def test_packing_keeps_the_mean_and_each_tokens_direction():
    states = np.random.default_rng(0).normal(size=(9, 100)).astype(np.float32)
    vectors = TokenVectors.unpack(TokenVectors.pack(states))
    assert vectors.mean == pytest.approx(states.mean(axis=0), abs=1e-3)
    assert np.array_equal(vectors.tokens() > vectors.mean / 2, states > states.mean(axis=0))
