"""Matches of a day a turn, and the ways back to them."""

from scripts.screens.scenes.lobbies import LOBBY
from scripts.screens.scenes.matches import DUEL
from scripts.screens.tour import Tour

HOUR = 3600


async def slow_match(tour: Tour) -> None:
    await tour.shoot("matches-none", await tour.slash("matches"))
    await tour.shoot("slow-table", await tour.slash("ship", pace="day"), LOBBY)
    board = await tour.slash("challenge", opponent=tour.ben, pace="day")
    await tour.shoot("slow-challenge", board, LOBBY)
    await tour.wait(HOUR)
    await tour.press(board, "accept", tour.ben)
    await tour.shoot("slow-ping", tour.latest(), DUEL)
    await tour.turns(board, 5)
    await tour.shoot("slow-turn", board, DUEL)
    await tour.wait(HOUR)
    await tour.turns(board, 8, 7)
    await tour.wait(HOUR)
    await tour.shoot("slow-back", board, DUEL)
    for member in (tour.cleo, tour.dev, tour.emre, tour.member("Maximiliane von Oberhausen")):
        await tour.slash("challenge", member, opponent=tour.anne, pace="day")
    await tour.shoot("matches", await tour.slash("matches"))
    await tour.turns(voyage := await tour.slash("daily"), 8, 3, 7, 11, 12)
    await tour.shoot("voyage-with-matches", voyage, DUEL)
    await tour.shoot("slow-twice", await tour.slash("challenge", opponent=tour.ben, pace="day"))


async def computer_waits(tour: Tour) -> None:
    await tour.press(await tour.slash("ship"), "computer")
    await tour.wait(HOUR)
    await tour.shoot("computer-resume", await tour.slash("ship"))
