"""Small tests as instructors would send them."""

from config.readers import read_exam

QUIZ_CSV = """question,A,B,C,answer,explanation
Two and two?,three,four,five,B,Count them.
Colour of snow?,white,green,red,A,
Capital of France?,Rome,Oslo,Paris,C,
Opposite of hot?,cold,warm,big,A,
"""
QUIZ = read_exam(QUIZ_CSV.encode(), "Week 1.csv").exam

CHECK_TOML = """
title = "Staff wellbeing"
instructions = "Over the last two weeks:"

[health]
help = "Call the clinic on extension 42."
watched = "weekdays 9 to 5"

[scale]
choices = ["Never", "Sometimes", "Often"]
points = [0, 1, 2]

[[levels]]
name = "Low"
from_total = 0
meaning = "Nothing to worry about."

[[levels]]
name = "High"
from_total = 5
meaning = "Please see the nurse."

[[items]]
text = "Slept badly"

[[items]]
text = "Felt tense"

[[items]]
text = "Felt tired"

[[items]]
text = "Felt unsafe"
worrying_from = 1
"""
CHECK = read_exam(CHECK_TOML.encode(), "check.toml").exam
SAFETY_QUESTION = "Felt unsafe"
