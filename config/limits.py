"""The stated limits on what people send. docs/test-files.md lists them."""

MEGABYTE = 1024 * 1024

UPLOAD_BYTES = 20 * MEGABYTE  # The most that the Bot API lets a bot download.
UPLOAD_UNPACKED_BYTES = 60 * MEGABYTE
UPLOAD_CELLS = 2_000_000

FILE_BYTES = 200 * MEGABYTE  # A file that the operator names on the command line.
FILE_UNPACKED_BYTES = 800 * MEGABYTE
FILE_CELLS = 30_000_000

TEST_TEXT_BYTES = 5 * MEGABYTE  # TOML, GIFT, Aiken, CSV or pasted questions.
MEDIA_BYTES = 10 * MEGABYTE  # The most that sendPhoto takes.

ITEMS = 2_000
COLUMNS = 100  # Of a sheet of questions.
PROMPTS = 50
CHOICES = 12
SPELLINGS = 50
LEVELS = 20
POINTS = 100
ROSTER = 5_000

# A question, its choices and its passage must each fit Telegram's 4,096-character message.
TITLE_CHARACTERS = 200
ID_CHARACTERS = 64
NAME_CHARACTERS = 100
QUESTION_CHARACTERS = 3_500
PASSAGE_CHARACTERS = 3_500
NOTE_CHARACTERS = 3_000  # An explanation, a level's meaning, a description, help text.
ANSWER_CHARACTERS = 500  # A typed short answer.
ESSAY_CHARACTERS = 20_000
