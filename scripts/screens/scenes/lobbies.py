"""Tables that have not begun, and the pings that call players to one."""

from scripts.screens.tour import Tour

LOBBY = 340


async def table(tour: Tour) -> None:
    board = await tour.slash("ship")
    await tour.shoot("new-table", board, LOBBY)
    await tour.shoot("channel-taken", await tour.slash("ship", tour.ben))
    await tour.shoot("refusal", await tour.press(board, "computer", tour.ben))
    settings = await tour.more(board, "settings")
    await tour.shoot("settings", await tour.pick(settings, "format", "target"))
    await tour.press(settings, "house_rule")
    await tour.shoot("table-with-settings", board, LOBBY)
    await tour.press(board, "leave")
    await tour.shoot("closed", board, LOBBY)
    await tour.shoot("computer-table", await tour.slash("ship", opponent=tour.us), LOBBY)


async def challenge(tour: Tour) -> None:
    board = await tour.slash("challenge", opponent=tour.ben)
    await tour.shoot("challenge", board, LOBBY)
    await tour.wait(301)
    await tour.shoot("expired", board, LOBBY)
    board = await tour.press(board, "back", tour.ben)
    await tour.wait(61)
    tour.dice.leader = 1
    await tour.press(board, "accept")
    await tour.shoot("ping", tour.latest(), LOBBY)
    await tour.wait(61)
    await tour.wait(61)
    await tour.shoot("no-result", board, 300)


async def moved(tour: Tour) -> None:
    offer = await tour.slash("challenge", opponent=tour.ben)
    await tour.slash("ship", tour.cleo)
    await tour.press(offer, "accept", tour.ben)
    await tour.shoot("moved", offer, LOBBY)
    await tour.shoot("in-thread", tour.board_in(tour.threads()[0]), 340)
