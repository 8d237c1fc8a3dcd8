"""On a loop whose clock jumps instead of waiting, so every time here is exact."""

import asyncio
import selectors

import pytest

from bot.channels.telegram.pacing import Pacer


class Jumping(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout=None):
        self.now += timeout + 1e-9
        return []


def simulate(rate, *chats):
    """Each turn's (time, name). A chat is (name, start, messages, bulk) or a function of the pacer."""
    clock, turns = Jumping(), []
    loop = asyncio.SelectorEventLoop(clock)
    loop.time = lambda: clock.now

    async def talk(pacer, name, start, messages, bulk):
        await asyncio.sleep(start)
        for _ in range(messages):
            await pacer.turn(name, bulk=bulk)
            turns.append((clock.now, name))
            await asyncio.sleep(0.05)

    async def everybody():
        pacer = Pacer(rate)
        await asyncio.gather(*(chat(pacer) if callable(chat) else talk(pacer, *chat) for chat in chats))

    loop.run_until_complete(everybody())
    loop.close()
    return turns


def busiest(turns, seconds):
    return max(sum(start <= at < start + seconds for at, _ in turns) for start, _ in turns)


def test_a_class_is_served_in_turn_at_the_full_rate_and_no_faster():
    names = [str(n) for n in range(300)]
    turns = simulate(30, *((name, 0, 2, False) for name in names))
    assert [name for _, name in turns[:300]] == names
    assert busiest(turns, 1) == 30
    assert turns[-1][0] < 20


@pytest.mark.parametrize(("chat", "seconds", "most"), [("7", 10, 12), ("-7", 60, 19)])
def test_one_chat_gets_a_short_burst_and_then_its_own_rate(chat, seconds, most):
    turns = simulate(30, (chat, 0, 40, False))
    assert turns[2][0] == pytest.approx(0.1)
    assert busiest(turns, seconds) == most


def test_reminders_do_not_delay_live_questions():
    reminders = [(f"9{n:03}", 0, 1, True) for n in range(500)]
    asked = {f"1{n:03}": 1 + n / 10 for n in range(200)}
    turns = simulate(30, *reminders, *((name, at, 1, False) for name, at in asked.items()))
    assert {name: at for at, name in turns if name in asked} == pytest.approx(asked)
    assert len(turns) == 700


@pytest.mark.parametrize("rate", [0, 30])
@pytest.mark.parametrize(("refused", "at"), [("a", 1), ("ab", 5)])
def test_a_429_holds_everybody_only_when_two_chats_get_one(rate, refused, at):
    refusals = [lambda pacer, chat=chat: pacer.back_off(chat, 5) for chat in refused]
    assert simulate(rate, *refusals, ("c", 1, 1, False)) == [(pytest.approx(at), "c")]
