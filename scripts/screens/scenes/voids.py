"""What messages become when an admin voids a match."""

from scripts.screens.tour import Tour

SHORT = 360


async def _void(tour: Tour, place: int = 0, shot: str = "") -> None:
    """Void the match at this place in the admin's list. `shot` names a picture of the question."""
    question = await tour.ask_to_void(place)
    if shot:
        await tour.shoot(shot, question)
    await tour.press(question, "admin_void_yes")
    await tour.wait(4)


async def void_duel(tour: Tour) -> None:
    board = await tour.slash("challenge", opponent=tour.ben, format="single")
    await tour.press(board, "accept", tour.ben)
    await tour.turns(board, 9, 4)
    await _void(tour)
    await tour.shoot("void-board", board, SHORT)
    await tour.shoot("void-winner", tour.latest(), SHORT)


async def void_share(tour: Tour) -> None:
    await tour.turns(board := await tour.slash("daily"), 8, 8, 8, 8, 8)
    shared = await tour.press(board, "share")
    await _void(tour, shot="ask-voyage")
    await tour.shoot("void-share", shared, SHORT)


async def void_entry(tour: Tour) -> None:
    card = await tour.slash("allhands", turns=1)
    for member, score in zip(tour.members, (9, 7, 5, 3), strict=False):
        await tour.turns(await tour.press(card, "hands_turn", member), score)
    await tour.wait(185)
    await _void(tour, shot="ask-entry")
    await tour.shoot("void-card", card, SHORT)
    await tour.shoot("void-hands-winner", tour.latest(), SHORT)


async def void_bouts(tour: Tour) -> None:
    bracket = await tour.slash("tournament", format="single")
    for member in tour.members[1:4]:
        await tour.press(bracket, "cup_join", member)
    await tour.press(bracket, "cup_start")
    for number in range(3):
        await tour.wait(2)
        await tour.turns(tour.board_in(tour.threads()[number]), 9, 4)
    await _void(tour, 1)
    await tour.shoot("void-semi-final", tour.latest(), SHORT)
    await _void(tour, shot="ask-final")
    await tour.shoot("void-bracket", bracket)
    await tour.shoot("void-final", tour.latest(), SHORT)
