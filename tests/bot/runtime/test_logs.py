import logging

from bot.runtime.logs import DiscreetFormatter
from config.settings import Settings


def test_a_traceback_shows_where_and_what_but_no_token_or_answer():
    token, answer = "1:" + "secret", "my private " + "answer"
    try:
        try:
            int(answer)
        except ValueError as error:
            raise ExceptionGroup("both", [OSError(f"/bot{token}/getMe")]) from error
    except ExceptionGroup as group:
        record = logging.makeLogRecord({"msg": f"at {token}", "exc_info": (type(group), group, None)})
    text = DiscreetFormatter(Settings(_env_file=None, telegram_bot_token=token)).format(record)
    for shown in ("int(answer)", "ValueError", "OSError: /bot[secret]/getMe"):
        assert shown in text
    assert token not in text
    assert answer not in text
