"""Matches in play, and their results."""

from scripts.screens.tour import Tour

DUEL, COMPUTER, FIVE, TEN, RESULT = 300, 380, 380, 440, 300


async def readme(tour: Tour) -> None:
    """Its one picture is the README's."""
    board = await tour.slash("challenge", opponent=tour.ben, format="total", length=2)
    await tour.press(board, "accept", tour.ben)
    await tour.turns(board, 9, 7, 8)
    await tour.move(board, "roll", 6, 5, 4, 2, 3)
    await tour.shoot("board", board, DUEL)


async def story(tour: Tour) -> None:
    """One match from start to end, which should explain the game to someone who reads no rules."""
    board = await tour.slash("ship", format="wins", length=2)
    await tour.shoot("story-table", board, 340)
    await tour.press(board, "join", tour.ben)
    await tour.shoot("story-joined", board, 340)
    await tour.press(board, "start")
    await tour.shoot("story", board, DUEL)
    for action, *rolls in (
        ("roll", (3, 2, 5, 1, 4)),
        ("roll", (6, 4, 2, 2, 1)),
        ("roll", (5, 4, 3, 4)),
        ("quick", (6, 5, 1, 1, 3), (4, 5, 2)),
        ("keep",),
        ("quick", (1, 2, 4, 5, 5), (6, 3, 3, 2, 1), (5, 1, 2, 2)),
        ("roll", (6, 5, 4, 1, 2)),
        ("keep",),
        ("roll", (4, 5, 6, 2, 2)),
        ("reroll", (5, 4)),
        ("keep",),
        ("quick", (6, 2, 2, 1, 3), (5, 4, 1, 4)),
        ("reroll", (2, 4)),
    ):
        tour.dice.load(*rolls)
        await tour.move(board, action)
        await tour.shoot(f"story-after-{action}", board, DUEL)
    await tour.shoot("winner", tour.latest(), RESULT)


async def verify(tour: Tour) -> None:
    tour.dice.fair = True
    board = await tour.slash("ship", format="single")
    await tour.press(board, "computer")
    await tour.play_out(board)
    await tour.shoot("verify", await tour.more(board, "verify"))


async def roll_off(tour: Tour) -> None:
    board = await tour.slash("challenge", opponent=tour.ben, format="total", length=2)
    await tour.press(board, "accept", tour.ben)
    await tour.turns(board, 9, 0)
    await tour.shoot("second-round", board, DUEL)
    await tour.turns(board, 9, 0)
    await tour.shoot("roll-off", board, DUEL)
    await tour.turns(board, 0, 0, 8)
    await tour.shoot("second-roll-off", board, DUEL)
    more = await tour.press(board, "more")
    await tour.shoot("more", more)
    await tour.shoot("turns", await tour.press(more, "turns"))
    await tour.shoot("fair-dice", await tour.press(await tour.press(more, "more_page"), "fair"))
    await tour.shoot("forfeit", await tour.press(await tour.press(more, "more_page"), "give_up"))
    tour.dice.load((6, 1, 1, 2, 3), (5, 4, 1, 2), (6, 6))
    for action in ("quick", "reroll"):
        await tour.move(board, action)
    await tour.shoot("roll-off-result", board, RESULT)
    await tour.press(board, "rematch")
    await tour.press(board := tour.latest(), "accept", tour.ben)
    await tour.turns(board, 2, 9)
    await tour.press(await tour.press(await tour.press(board, "more"), "give_up"), "concede")
    await tour.shoot("forfeited", board, RESULT)


async def forfeits(tour: Tour) -> None:
    board = await tour.slash("ship")
    for member in (tour.ben, tour.cleo):
        await tour.press(board, "join", member)
    await tour.press(board, "start")
    await tour.turns(board, 8, 8, 3)
    await tour.press(await tour.press(await tour.press(board, "more"), "give_up"), "concede")
    await tour.shoot("roll-off-forfeited", board, RESULT)
    await tour.press(board, "rematch")
    await tour.shoot("rematch-twice", await tour.press(board, "rematch"))


async def computer(tour: Tour) -> None:
    board = await tour.slash("ship", house_rule=True, length=3, format="total")
    await tour.press(board, "computer")
    tour.dice.load((6, 1, 1, 2, 3), (5, 3, 1, 2), (4, 3, 4), (6, 5, 4, 6, 5))
    tour.dice.load((6, 5, 4, 1, 5), (2,), (4,))
    await tour.move(board, "quick")
    await tour.shoot("computer", board, COMPUTER)
    await tour.move(board, "roll", 6, 5, 4, 6, 1)
    await tour.shoot("computer-choice", board, COMPUTER)
    await tour.shoot("hint", await tour.press(board, "hint"))
    await tour.move(board, "hold", 3)
    await tour.shoot("die-stayed", board, COMPUTER)
    await tour.play_out(board)
    await tour.shoot("computer-result", board, RESULT)
    await tour.shoot("computer-rematch", await tour.press(board, "rematch"), COMPUTER)


async def five(tour: Tour) -> None:
    board = await tour.slash("ship")
    for member in tour.members[1:]:
        await tour.press(board, "join", member)
    await tour.shoot("five-seated", board, FIVE)
    await tour.press(board, "start")
    await tour.turns(board, 7, 11, 0)
    await tour.shoot("five", board, FIVE)
    await tour.turns(board, 11, 4)
    await tour.shoot("five-roll-off", board, FIVE)
    await tour.turns(board, 5, 8)
    await tour.shoot("five-result", board, RESULT)
    await tour.shoot("group-rematch", offer := await tour.press(board, "rematch"), FIVE)
    await tour.press(offer, "join", tour.ben)
    await tour.shoot("group-rematch-joined", offer, FIVE)


async def five_more(tour: Tour) -> None:
    """The tallest result of five, and a group that plays for rounds."""
    for format in ("single", "wins"):
        board = await tour.slash("ship", format=format)
        for member in tour.members[1:]:
            await tour.press(board, "join", member)
        await tour.press(board, "start")
        await tour.turns(board, 12, 11, 3, 4)
        if format == "single":
            await tour.turns(board, 0)
            await tour.shoot("five-midnight", board, RESULT)
    await tour.move(board, "roll", 6, 5, 4, 2, 3)
    await tour.shoot("five-for-rounds", board, FIVE)


async def ten(tour: Tour) -> None:
    for name in ("Farah", "Giovanni", "Hana", "Isabella", "Jamal"):
        tour.member(name)
    board = await tour.slash("ship", format="total", length=2, house_rule=True)
    for member in tour.members[1:]:
        await tour.press(board, "join", member)
    await tour.shoot("ten-seated", board, TEN)
    await tour.press(board, "start")
    await tour.turns(board, 7, 11, 2, 3, 9, 4, 8, 5, 6, 0)
    await tour.shoot("ten", board, TEN)
    await tour.turns(board, 12, 7, 2, 3, 9, 4, 8, 5, 6, 0)
    await tour.shoot("ten-result", board, RESULT)


async def voyage(tour: Tour) -> None:
    board = await tour.slash("daily")
    await tour.shoot("voyage-start", board, 340)
    await tour.turns(board, 8, 0)
    await tour.shoot("voyage", board, DUEL)
    await tour.turns(board, 7, 11, 0)
    await tour.shoot("voyage-result", board, RESULT)
    await tour.shoot("voyage-shared", await tour.press(board, "share"), 340)


async def long_match(tour: Tour) -> None:
    """The latest rounds of many, between two members who are hard to tell apart."""
    one, other = tour.member("Sam"), tour.member("Sam")
    board = await tour.slash("challenge", one, opponent=other, format="total", length=20)
    await tour.press(board, "accept", other)
    await tour.turns(board, *[11, 0, 7, 10] * 4, 12)
    await tour.shoot("long-match", board, DUEL)
