"""A plain python-telegram-bot quiz, as its examples would have one written: the yardstick for speed.

It asks a fixed list of questions, keeps the score in memory and stores nothing.
Usage: baseline.py CONCURRENT_UPDATES QUESTIONS
"""

import os
import sys

from telegram import InlineKeyboardButton, InlineKeyboardMarkup, Update
from telegram.ext import Application, CallbackQueryHandler, CommandHandler, ContextTypes

BUTTONS = InlineKeyboardMarkup(
    [[InlineKeyboardButton("Right", callback_data="1"), InlineKeyboardButton("Wrong", callback_data="0")]]
)


def main(concurrent_updates: int, questions: int) -> None:
    async def start(update: Update, context: ContextTypes.DEFAULT_TYPE) -> None:
        assert update.message and context.user_data is not None
        context.user_data["answers"] = []
        await update.message.reply_text("Question 1", reply_markup=BUTTONS)

    async def answer(update: Update, context: ContextTypes.DEFAULT_TYPE) -> None:
        tap = update.callback_query
        assert tap and context.user_data is not None
        await tap.answer()
        answers = context.user_data["answers"]
        answers.append(tap.data == "1")
        if len(answers) < questions:
            await tap.edit_message_text(f"Question {len(answers) + 1}", reply_markup=BUTTONS)
        else:
            await tap.edit_message_text(f"You scored {sum(answers)} of {questions}.")

    root = os.environ["TELEGRAM_API_URL"]
    application = (
        Application.builder()
        .token(os.environ["TELEGRAM_BOT_TOKEN"])
        .base_url(f"{root}/bot")
        .base_file_url(f"{root}/file/bot")
        .concurrent_updates(concurrent_updates)
        .build()
    )
    application.add_handlers([CommandHandler("start", start), CallbackQueryHandler(answer)])
    application.run_polling()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
