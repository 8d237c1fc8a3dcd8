"""Print the `[parameters]` of the bundled `mood-check`, fitted on the half of NHANES that is not measured.

python -m benchmarks.people.mood_check
"""

from benchmarks.people.common import People, parser
from config.calibrating.fitting import calibrate
from config.readers import load_exam, write_toml

CREDIT = "PHQ-9 answers in NHANES cycles D to I (US CDC, National Center for Health Statistics), unweighted"


def main() -> None:
    arguments = parser(__doc__).parse_args()
    people = People.load(arguments.data, "phq9", arguments.split)
    bare = load_exam("mood-check").exam.model_copy(update={"parameters": None})
    exam = calibrate(bare, people.fitting, source=CREDIT).exam
    text = write_toml(exam)
    # Without the digests of the wording, a clinic can put in the official one and keep the fit.
    print(text[text.index("[parameters]") : text.index("[parameters.fit.wordings]")].rstrip())


if __name__ == "__main__":
    main()
