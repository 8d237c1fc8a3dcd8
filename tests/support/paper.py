"""The example of Maeda and Suzuki (2015)."""

from config.readers import load_exam

# The paper's Table 2, by path: the questions asked, the answers given, and the decision.
TABLE_2 = [
    ({"e5": "Right", "e8": "Right", "e6": "Right", "e1": "Right"}, "good", "89.8%"),
    ({"e5": "Right", "e8": "Right", "e6": "Right", "e1": "Wrong"}, "fair", "63.2%"),
    ({"e5": "Right", "e8": "Right", "e6": "Wrong", "e7": "Right"}, "good", "83.8%"),
    ({"e5": "Right", "e8": "Right", "e6": "Wrong", "e7": "Wrong"}, "fair", "60.9%"),
]


def write_table(folder):
    """The paper's P(correct) by level, as a file that is served under the name `table`."""
    probabilities = load_exam("paper").exam.parameters.probabilities
    rows = [[item, *(right for _, right in reversed(levels))] for item, levels in probabilities.items()]
    path = folder / "table.csv"
    path.write_text(
        "item,good,fair,poor\n" + "".join(",".join(map(str, row)) + "\n" for row in rows), "utf-8"
    )
    return path
