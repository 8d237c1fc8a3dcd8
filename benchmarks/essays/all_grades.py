"""QWK with all the training data: ASAP-SAS on its test split, and ASAP-AES on its five folds."""

import numpy as np

from benchmarks.essays.common import Rows, graded, is_reported, load, open_cache, parser
from benchmarks.tables import print_table
from scoring.encoder import Encoder
from scoring.evaluation import scores_for
from scoring.metrics import qwk
from scoring.recipes import Recipe


def _kappas(rows: Rows, split: str, encoder: Encoder) -> tuple[float, float]:
    """On the split, and on those of its essays that were never used in development."""
    held_out = [row for row in rows if row["split"] == split]
    training, test = graded([row for row in rows if row["split"] != split], rows), graded(held_out, rows)
    scores, grades = scores_for({"": training}, {"": test}, Recipe.AUTO, encoder)[""], np.array(test.grades)
    unseen = np.array([split == "test" or is_reported(row) for row in held_out])
    return qwk(grades, scores), qwk(grades[unseen], scores[unseen])


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--only", choices=("asap_sas", "asap_aes"))
    options = flags.parse_args()
    encoder, lines = Encoder(cache=open_cache(options)), []
    for corpus, splits in (("asap_sas", ["test"]), ("asap_aes", [f"fold{fold}" for fold in range(5)])):
        if options.only in (None, corpus):
            prompts = load(options.data, corpus).values()
            kappas = np.mean(
                [[_kappas(rows, split, encoder) for split in splits] for rows in prompts], axis=1
            )
            each = " ".join(f"{kappa:.2f}" for kappa in kappas[:, 0])
            lines.append([corpus, *(f"{mean:.3f}" for mean in kappas.mean(axis=0)), each])
    print_table(["", "Mean QWK", "Without development essays", "By prompt"], lines)


if __name__ == "__main__":
    main()
