"""A round for all hands, from its card to its podium."""

from scripts.screens.tour import Tour

CARD, BOARD, RESULT = 340, 300, 300


async def all_hands(tour: Tour) -> None:
    card = await tour.slash("allhands", turns=2)
    await tour.shoot("hands-card", card, CARD)
    for member, scores in ((tour.ben, (9, 8)), (tour.cleo, (3, 4)), (tour.dev, (0, 11))):
        await tour.turns(await tour.press(card, "hands_turn", member), *scores)
    await tour.shoot("hands-first-roll", board := await tour.press(card, "hands_turn"), CARD)
    await tour.turns(board, 10)
    await tour.move(board, "roll", 6, 5, 4, 3, 4)
    await tour.shoot("hands-board", board, BOARD)
    await tour.move(board, "keep")
    await tour.shoot("hands-place", board, RESULT)
    late = await tour.press(card, "hands_turn", tour.emre)
    await tour.wait(2)
    await tour.shoot("hands-card-busy", card, CARD)
    await tour.shoot("hands-already-open", await tour.slash("allhands"))
    await tour.shoot("hands-close", await tour.press(card, "hands_close"))
    await tour.wait(180)
    await tour.shoot("hands-not-ranked", late, RESULT)
    await tour.shoot("hands-card-roll-off", card, CARD)
    await tour.shoot("hands-ping", ping := tour.latest(), CARD)
    await tour.turns(await tour.press(ping, "hands_turn", tour.ben), 5)
    await tour.shoot("hands-roll-off", board := await tour.press(ping, "hands_turn"), CARD)
    await tour.turns(board, 8)
    await tour.wait(4)
    await tour.shoot("hands-podium", card, RESULT)
    await tour.shoot("hands-winner", tour.latest(), RESULT)
    await tour.shoot("hands-ranking", await tour.press(card, "hands_ranking"))
    await tour.shoot("hands-review", await tour.press(board, "review"))
    await tour.shoot("hands-leaderboard", await tour.slash("leaderboard", board="allhands"))
    await tour.shoot("hands-stats", await tour.slash("stats"))
    await tour.shoot("hands-again", card := await tour.press(card, "hands_again"), CARD)
    await tour.wait(181)
    await tour.shoot("hands-nobody", card, RESULT)


async def sixth_win(tour: Tour) -> None:
    for _round in range(6):
        card = await tour.slash("allhands", turns=1)
        for member, score in ((tour.anne, 9), (tour.ben, 5), (tour.cleo, 3)):
            await tour.turns(await tour.press(card, "hands_turn", member), score)
        await tour.wait(185)
    await tour.shoot("hands-past-cap", card, CARD)
