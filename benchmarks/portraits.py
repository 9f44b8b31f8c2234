"""Time what a portrait adds to a card, and taking an upload: `python -m benchmarks.portraits`."""

import asyncio
import io
from statistics import median

from PIL import Image

from benchmarks.rig import TimedFight, beside, done, print_table, rig
from bot.pictures.portrait import make_portrait
from bot.rulesets.registry import DEFAULT_SYSTEM, RULESETS
from tests.drivers.standin import Upload

RULES = RULESETS[DEFAULT_SYSTEM]
# More undos in a row would reach past the states that a fight keeps.
REPEATS = 80


def _photo(width: int, height: int) -> bytes:
    """Make a JPEG with enough detail to survive shrinking, so that its portrait is a large one."""
    detail = Image.merge("RGB", [Image.effect_noise((160, 120), 40) for _ in range(3)])
    written = io.BytesIO()
    detail.resize((width, height)).save(written, "JPEG")
    return written.getvalue()


async def _attack(fight: TimedFight) -> float:
    attack = await done(fight.gm.slash("attack", attacker=fight.foe, target=fight.hero))
    await fight.answer_all(attack)
    await done(fight.gm.slash("undo"))
    return attack.seconds


async def _measure() -> None:
    photo = Upload("photo.jpg", _photo(4000, 3000))
    async with rig() as both:
        fights = [await both.start_fight(RULES, 10) for _ in range(2)]
        uploads = []
        for _ in range(5):
            sent = await fights[1].author.slash("character portrait", image=photo, npc=RULES.sheet.foe.name)
            await sent.until(lambda sent=sent: "new portrait" in sent.text, patience=10)
            uploads.append(sent.accepted[-1].at - sent.sent_at)
        for fight in fights:
            if fight.acting != fight.foe:
                await done(fight.gm.slash("gm turn", target=fight.foe))
        without, with_one, floor = [], [], []
        for _ in range(REPEATS):
            without.append(await _attack(fights[0]))
            with_one.append(await _attack(fights[1]))
            floor += await both.floor_times(2)
    kilobytes = len(make_portrait(_photo(4000, 3000))) / 1000
    rows = [
        ["`/attack` without a portrait", beside(without, floor)],
        [f"`/attack` with one of {kilobytes:.0f} kB", beside(with_one, floor)],
        ["Taking a 12-megapixel photo", f"{median(uploads) * 1000:.0f} ms"],
    ]
    print_table("Portraits", ["Command", "Median, and against the floor"], rows)


if __name__ == "__main__":
    asyncio.run(_measure())
