"""A planned tournament: one that starts, and one that too few come to."""

from scripts.screens.tour import Tour


async def planned(tour: Tour) -> None:
    bracket = await tour.slash("tournament", format="single", starts_in="3h")
    for member in tour.members[1:]:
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
    await tour.shoot("unreadable-start", await tour.slash("tournament", starts_in="8pm"), 320)
    await tour.slash("tournament", starts_in="10")
    await tour.wait(301)
    await tour.shoot("call-for-more", tour.latest(), 320)
    await tour.wait(300)
    await tour.shoot("did-not-start", tour.latest(), 320)
