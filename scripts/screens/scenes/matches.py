"""Tables, from the invitation to the result."""

from scripts.screens.tour import Tour


async def readme(tour: Tour) -> None:
    """Its one picture is the README's."""
    board = await tour.slash("challenge", opponent=tour.ben, format="total")
    await tour.press(board, "accept", tour.ben)
    await tour.turns(board, 7, 9, 0, 4, 11)
    await tour.move(board, "roll", 6, 5, 4, 2, 3)
    await tour.shoot("board", board, most=600)


async def table(tour: Tour) -> None:
    board = await tour.slash("ship")
    await tour.shoot("new-table", board, most=340)
    await tour.press(board, "join", tour.ben)
    await tour.press(board, "start")
    await tour.move(board, "roll", 5, 4, 1, 2, 2)
    await tour.shoot("rolling", board, most=360)
    await tour.play_out(board)
    await tour.shoot("result", board, most=320)
    await tour.shoot("review", await tour.press(board, "review", tour.ben))
