"""A planned tournament: one that starts, one that too few come to, and one that is moved."""

from typing import Any

from simcord.results import ResponseMessage

from bot.demo import walk
from scripts.screens.tour import Tour


async def planned(tour: Tour) -> None:
    bracket = await tour.slash("tournament", format="single", starts_in="3h")
    for member in tour.members:
        await tour.press(bracket, "cup_join", member)
    await tour.shoot("planned-sign-up", bracket, 440)
    await tour.shoot("start-early", await tour.press(bracket, "cup_start"), 320)
    await tour.wait(3 * 3600 - 299)
    await tour.shoot("call", call := tour.latest(), 320)
    await tour.wait(302)
    await tour.shoot("call-started", call, 320)
    player = tour.mover(tour.board_in(tour.threads()[0]))
    await tour.shoot("match-waiting", await tour.slash("ship", player), 320)


async def too_few(tour: Tour) -> None:
    await tour.shoot("unreadable-start", await tour.slash("tournament", starts_in="soon"), 320)
    await tour.shoot("start-needs-zone", await tour.slash("tournament", starts_in="8pm"), 320)
    await tour.shoot("length-or-no-zone", await tour.slash("tournament", starts_in="2000"), 340)
    await tour.press(await tour.slash("tournament", starts_in="10"), "cup_join")
    await tour.wait(301)
    await tour.shoot("call-for-more", tour.latest(), 320)
    await tour.wait(300)
    await tour.shoot("did-not-start", tour.latest(), 320)


async def moved(tour: Tour) -> None:
    await tour.slash("shipadmin", time_zone="Europe/Berlin")
    await tour.shoot("which-start", asked := await tour.slash("tournament", starts_in="20h30"), 340)
    await tour.shoot("empty-sign-up", await tour.press(asked, "cup_plan"), 440)
    await tour.shoot("move", asked := await tour.slash("tournament", starts_in="9pm"), 340)
    await tour.shoot("moved", await tour.press(asked, "cup_move"), 320)


async def full(tour: Tour) -> None:
    for number in range(len(tour.members), 32):
        tour.member(f"{number} Maximiliane Schmidt-Wagner")
    kinds: dict[str, dict[str, Any]] = {"planned": {"starts_in": "3d"}, "open": {}}
    for name, options in kinds.items():
        sign_up = await tour.slash("tournament", format="total", house_rule=True, **options)
        for member in tour.members[0 if options else 1 :]:
            await tour.press(sign_up, "cup_join", member)
        await tour.shoot(f"full-{name}-sign-up", sign_up)
        await tour.shoot(f"{name}-entrants", await tour.press(sign_up, "cup_more", tour.ben))
        panel = await tour.press(sign_up, "cup_more")
        await tour.shoot(f"{name}-removed", await tour.pick(panel, "cup_remove", _first(panel)))
        await tour.press(await tour.press(sign_up, "cup_cancel"), "cup_cancel_yes")


def _first(panel: ResponseMessage) -> str:
    return str(next(p["options"] for p in walk(panel.components) if "options" in p)[0]["value"])
