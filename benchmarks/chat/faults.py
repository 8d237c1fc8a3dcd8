"""Kill -9s and outages under load, with an audit of every answer and essay. Fails on the first loss.

python -m benchmarks.chat.faults [--kills 200] [--outage 60] [--seed 0]
"""

import argparse
import asyncio
import itertools
import sys

from benchmarks.chat.rig import installation
from benchmarks.tables import print_table
from tests.support import mishaps

SET_UPS = list(itertools.product(("SQLite", "Redis"), ("polling", "webhook")))
OUTAGES = (mishaps.redis_restarted, mishaps.redis_silent, mishaps.redis_full, mishaps.disk_full)


async def run(store: str, intake: str, kills: int, outage: float, seed: int) -> list[object]:
    async with installation(store) as (deployment, redis):
        hall = mishaps.Hall(
            deployment,
            redis,
            webhook=intake == "webhook",
            students=20,
            rate=20,
            essay_share=0.15,
            workers=2 if redis else 1,
            seed=seed,
        )
        try:
            async with hall:
                await mishaps.kills(hall, kills)
                for mishap in mishaps.mishaps_for(hall):
                    print(store, intake, mishap.__name__, file=sys.stderr)
                    await hall.progress()
                    await mishap(hall, outage if mishap in OUTAGES else outage / 3)
                answers, essays = await hall.dismiss()
        except AssertionError:
            print(deployment.output, file=sys.stderr)
            raise
        logs = (student.person.log for student in hall.students)
        repeats = sum(one.text == after.text for log in logs for one, after in itertools.pairwise(log))
    return [f"{store}, {intake}", kills, f"{answers:,}", essays, repeats]


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200, help="in all, over the four set-ups")
    parser.add_argument("--outage", type=float, default=60, help="seconds")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    # Side by side, since most of a run is spent waiting.
    runs = (
        run(store, intake, options.kills // len(SET_UPS), options.outage, options.seed + number)
        for number, (store, intake) in enumerate(SET_UPS)
    )
    header = ["Set-up", "Kills", "Answers stored once", "Essays stored once and scored", "Messages repeated"]
    print_table(header, await asyncio.gather(*runs))


if __name__ == "__main__":
    asyncio.run(main())
