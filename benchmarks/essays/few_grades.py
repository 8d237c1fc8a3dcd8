"""QWK from a class's worth of grades: `auto` beside the paper's recipes, and chosen essays beside random."""

from collections import defaultdict

import numpy as np

from benchmarks.essays.common import SPLITS, class_sized, open_cache, parser
from benchmarks.tables import print_table
from scoring.choosing import choose_next
from scoring.encoder import Encoder
from scoring.evaluation import scores_for
from scoring.metrics import paired_t_test, qwk
from scoring.prompts import Graded
from scoring.recipes import Recipe

SIZES = (30, 65, 260)
CHOSEN = "auto, essays chosen"


def _mean_kappa(splits: list[tuple[Graded, Graded]], recipe: Recipe, encoder: Encoder) -> float:
    kappas = [
        qwk(test.grades, scores_for({"": one}, {"": test}, recipe, encoder)[""]) for one, test in splits
    ]
    return float(np.mean(kappas))


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--recipe", type=Recipe, action="append", help="all by default")
    options = flags.parse_args()
    cache, recipes = open_cache(options), options.recipe or list(Recipe)
    kappas: dict[str, dict[tuple[str, int], list[float]]] = defaultdict(lambda: defaultdict(list))
    for prompt in class_sized(options.data):
        splits = [prompt.split(seed) for seed in range(SPLITS)]
        for recipe in recipes:
            encoder = Encoder(recipe.default_encoder, cache=cache)
            for size in SIZES if recipe in (Recipe.AUTO, Recipe.BERT_BOW_SVR) else SIZES[-1:]:
                at_random = [(essays.only(range(size)), test) for essays, test in splits]
                kappas[recipe][prompt.corpus, size].append(_mean_kappa(at_random, recipe, encoder))
                if recipe is Recipe.AUTO and size < SIZES[-1]:
                    chosen = [(one.only(choose_next(one.texts, size, encoder)), test) for one, test in splits]
                    kappas[CHOSEN][prompt.corpus, size].append(_mean_kappa(chosen, recipe, encoder))

    columns = list(dict.fromkeys(column for each in kappas.values() for column in each))
    print_table(
        ["Mean QWK; graded essays a prompt", *(f"{corpus}, {size}" for corpus, size in columns)],
        [
            [name, *(f"{np.mean(each[column]):.3f}" if column in each else "" for column in columns)]
            for name, each in kappas.items()
        ],
    )
    tests = [("auto", 65, "bert-bow-svr", 260), ("bert-bow-svr", 260, "bert-svr", 260)]
    tests += [(CHOSEN, size, "auto", size) for size in SIZES[:2]]
    for one, size, other, other_size in tests:
        if one in kappas and other in kappas:
            ours, theirs = (
                [kappa for (_, graded), each in kappas[name].items() if graded == count for kappa in each]
                for name, count in ((one, size), (other, other_size))
            )
            gain, p = np.mean(ours) - np.mean(theirs), paired_t_test(ours, theirs)
            print(f"{one} with {size} − {other} with {other_size}: {gain:+.3f}, p = {p:.2g} over all prompts")


if __name__ == "__main__":
    main()
