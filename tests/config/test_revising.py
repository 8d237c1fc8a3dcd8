from config.exam import Level
from config.measurement import Fit, Parameters
from config.modelling import unmeasured_items, wording_digest
from config.readers import read_exam
from config.revising import succeeding
from tests.support.samples import QUIZ, QUIZ_CSV

FITTED = QUIZ.model_copy(
    update={
        "levels": (Level(name="Fail", from_total=0), Level(name="Pass", from_total=3)),
        "parameters": Parameters(
            probabilities={item.id: ((0.7, 0.3), (0.2, 0.8)) for item in QUIZ.items},
            fit=Fit(people=200, wordings={item.id: wording_digest(item) for item in QUIZ.items}),
        ),
    }
)


def replaced_by(text):
    return succeeding(FITTED, read_exam(text.encode(), "new.csv").exam, set())


def test_only_a_reworded_item_loses_its_data():
    new = replaced_by(QUIZ_CSV.replace("Colour of snow?", "Colour of fresh snow?"))
    assert [item.text for item in unmeasured_items(new)] == ["Colour of fresh snow?"]
    assert (new.title, new.levels) == (FITTED.title, FITTED.levels)


def test_cuts_are_not_carried_to_a_test_with_another_total():
    assert replaced_by(QUIZ_CSV + "One more?,yes,no,maybe,A,\n").levels == ()
