"""Short answers to one science question, built from parts, so that the right grade is known."""

import random
from functools import cache

from scoring.encoder import Encoder
from scoring.training import train

QUESTION = "Explain what a plant needs in order to grow well, and why it needs each thing."
REFERENCE = "A plant needs light for energy, water from the soil, carbon dioxide from the air, and minerals."

POINTS = (
    ("It needs sunlight to make its food.", "The leaves take energy from the sun.", "It must have light."),
    ("The roots drink water from the ground.", "It has to be watered.", "Without rain it dries out."),
    ("It takes carbon dioxide from the air.", "The leaves breathe in a gas.", "It needs fresh air too."),
    ("The soil gives it minerals.", "It gets nutrients from the earth.", "It does better with compost."),
)
FILLERS = (
    "A plant is a living thing.",
    "We have a plant in the garden.",
    "The flowers are pretty in the spring.",
    "It is green and it has a stem.",
    "We saw a tall plant at the school.",
    "It grows for a long time.",
)


def answer(points, chance):
    """Five sentences, of which `points` are worth a point, so that length says nothing."""
    made = [chance.choice(ways) for ways in chance.sample(POINTS, points)]
    sentences = made + chance.sample(FILLERS, 5 - points)
    return " ".join(chance.sample(sentences, 5))


def answers(count, seed=0):
    """Texts, and their grades from 1 to 5."""
    chance = random.Random(seed)
    grades = [1 + place % 5 for place in range(count)]
    return [answer(grade - 1, chance) for grade in grades], grades


@cache
def encoder():
    """The real default encoder, with one cache for all the tests of a process."""
    return Encoder()


@cache
def scorer():
    return train(*answers(60), encoder=encoder(), prompt=QUESTION)
