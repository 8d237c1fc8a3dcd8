"""What a reference answer is worth: Mohler's short answers, and JSTS's Japanese sentence pairs."""

from dataclasses import replace

import numpy as np

from benchmarks.essays.common import SPLITS, graded, load, open_cache, parser
from benchmarks.tables import print_table
from scoring.encoder import Encoder
from scoring.evaluation import scores_for
from scoring.metrics import qwk
from scoring.prompts import Graded, train_prompts
from scoring.recipes import Recipe

Prompts = dict[str, Graded]


def _pooled_kappa(training: Prompts, test: Prompts, encoder: Encoder) -> float:
    """Pooled: a Mohler question has some thirty answers, mostly graded 5, which is too few for its own."""
    scores = scores_for(training, test, Recipe.AUTO, encoder)
    return qwk([grade for one in test.values() for grade in one.grades], np.concatenate([*scores.values()]))


def _without(prompts: Prompts) -> Prompts:
    return {name: replace(one, references=[""] * len(one.texts)) for name, one in prompts.items()}


def _both_ways(splits: list[tuple[Prompts, Prompts]], encoder: Encoder) -> list[str]:
    bare = [_pooled_kappa(_without(training), _without(test), encoder) for training, test in splits]
    return [f"{np.mean(bare):.3f}", f"{np.mean([_pooled_kappa(*split, encoder) for split in splits]):.3f}"]


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--development", action="store_true", help="measure on the development data instead")
    options = flags.parse_args()
    encoder, lines = Encoder(cache=open_cache(options)), []

    mohler = {
        name: replace(graded(rows, rows), scale=(0, 5)) for name, rows in load(options.data, "mohler").items()
    }
    ours = {
        name: one for name, one in mohler.items() if (int(name.split(".")[0]) <= 6) == options.development
    }
    splits = []
    for split in range(SPLITS):
        mixed = {name: one.sample(None, split) for name, one in ours.items()}
        test = {name: one.only(range(15, len(one.texts))) for name, one in mixed.items()}
        splits.append(({name: one.only(range(15)) for name, one in mixed.items()}, test))
    lines.append(["Mohler, 15 graded a question", *_both_ways(splits, encoder)])

    shared = train_prompts(
        {name: one for name, one in mohler.items() if name not in ours}, Recipe.AUTO, encoder
    )[0].shared
    assert shared
    scores = [
        score for one in ours.values() for score in shared.bare_scores(one.texts, encoder, one.references)
    ]
    grades = [grade for one in ours.values() for grade in one.grades]
    lines.append(["Mohler, no grades but other questions'", "no score", f"{qwk(grades, scores):.3f}"])

    pairs = load(options.data, "jsts")["jsts"]
    pool = [row for row in pairs if row["split"] == "train"]
    held_out = pool[-1000:] if options.development else [row for row in pairs if row["split"] == "valid"]
    for size in (30, 65, 260, 2000):
        drawn = [graded(pool[:-1000], pairs).sample(size, split) for split in range(SPLITS)]
        splits = [({"": one}, {"": graded(held_out, pairs)}) for one in drawn]
        lines.append([f"JSTS, {size} graded", *_both_ways(splits, encoder)])
    print_table(["QWK", "Without the reference", "With it"], lines)

    through = tried = 0
    scorers = train_prompts(ours, Recipe.AUTO, encoder)[0]
    for name, one in ours.items():
        scorer = scorers.for_prompt(name, has_reference=True)
        assert scorer
        pasted = [one.question, f"{one.question} {one.question}", f"Answer: {one.question.lower()}"]
        results = scorer.score(pasted, encoder, one.references[0], prompt=one.question)
        tried += len(results)
        through += sum(not result.review and (result.score or 0) > 2.5 for result in results)
    print(f"The question pasted back scored above the middle and was not flagged: {through} of {tried}")


if __name__ == "__main__":
    main()
