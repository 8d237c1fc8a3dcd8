"""Short made-up answers whose grade is one more than their number of facts, and a class that writes them."""

from random import Random

from bot.records.essays import Essay
from bot.records.scorers import Scorer
from config.sheets import read_grids, write_csv
from tests.support.classroom import stored

PROMPT = "What does a plant need in order to grow?"
_FACTS = (
    ("It needs sunlight.", "Sunlight gives it energy.", "The leaves catch sunlight."),
    ("It needs water.", "Roots take up water.", "Without water it dries out."),
    ("It uses carbon dioxide.", "Carbon dioxide comes from the air.", "Leaves absorb carbon dioxide."),
    ("The soil gives minerals.", "It takes minerals from soil.", "Minerals keep it healthy."),
)
_PLANTS = ("bean", "rose", "fern", "tomato", "tulip", "cactus", "maple", "daisy", "pumpkin", "lily", "oak")
_OPENINGS = ("I grew a {} plant.", "Take a {} plant.", "A {} plant grows slowly.", "My {} plant is green.")


def answers(count, seed=0):
    """Text → grade, with the grades 1 to 5 in turn."""
    random, written = Random(seed), {}
    while len(written) < count:
        facts = [random.choice(fact) for fact in random.sample(_FACTS, len(written) % 5)]
        opening = random.choice(_OPENINGS).format(random.choice(_PLANTS))
        written[" ".join([opening, *facts])] = len(facts) + 1
    return written


def as_sheet(graded):
    return write_csv([("text", "grade"), *graded.items()])


def filled_in(workbook, grade_of):
    """A downloaded workbook's rows of essays, with the grade that `grade_of` gives each text."""
    *sheets, _names = read_grids(workbook)
    rows = [row.cells for sheet in sheets for row in sheet.rows[1:]]
    return [sheets[0].rows[0].cells, *([code, text, grade_of(text)] for code, text, *_ in rows)]


class Assignment:
    """An open essay assignment in a new class, typed in as a teacher would."""

    def __init__(self, chat, teacher):
        self.chat, self.teacher = chat, teacher

    @classmethod
    async def create(cls, chat, *, teacher=None, name="Class 1", prompt=PROMPT, scale=None):
        self = cls(chat, teacher or chat.operator)
        self.class_screen = await chat.make_class(self.teacher, name)
        await self.teacher.tap("Essay assignment")
        await self.type_in(prompt, scale)
        self.id = self.teacher.find("Go to the test")[1].split(":")[1]
        await self.teacher.tap("Open")
        return self

    async def type_in(self, prompt, scale=None):
        await self.teacher.say("Plants")
        await self.teacher.say(prompt)
        await self.teacher.tap("Any length", "No reference answer")
        if scale:
            await self.teacher.tap("Change its scale")
            await self.teacher.say(scale)
        await self.teacher.tap("Finish")

    async def set_rule(self, *labels):
        await self.teacher.tap_data(f"rules:{self.id}")
        await self.teacher.tap(*labels)

    async def hand_in(self, text, label=None, language="en"):
        label = label or f"S{len(self.chat.people):03}"
        student = await self.chat.student(self.class_screen, label, language)
        await student.say(f"/start t_{self.id}")
        await student.say(text)
        await student.tap("Submit" if language == "en" else "提出する")
        return student

    async def open_prompt(self, *labels, teacher=None):
        teacher = teacher or self.teacher
        await teacher.tap_data(f"grading:{self.id}")
        await teacher.tap("Prompt 1", *labels)

    async def bring_in(self, content, name="earlier.csv"):
        await self.open_prompt("Spreadsheets", "import essays")
        await self.teacher.upload(name, content)

    async def teach(self, count=25):
        """Give it a scorer, from graded essays collected elsewhere."""
        await self.bring_in(as_sheet(answers(count)))

    async def essays(self):
        return {essay.text: essay for essay in await stored(self.chat.store, Essay) if essay.test == self.id}

    async def scorer(self):
        [scorer] = [one for one in await stored(self.chat.store, Scorer) if one.test == self.id]
        return scorer

    async def add_colleague(self):
        colleague = self.chat.person("Colleague")
        class_id = self.class_screen.buttons["＋ Test"].split(":")[1]
        await self.teacher.tap_data(f"invite-co:{class_id}")
        await colleague.open(self.teacher.last)
        return colleague


def on_screen(teacher, texts):
    """Which of these essays the teacher is looking at."""
    return max((text for text in texts if text in teacher.news[-1].text), key=len)
