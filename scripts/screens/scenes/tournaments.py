"""A tournament, from the sign-up to the champion."""

from scripts.screens.tour import Tour

BRACKET = 700


async def tournament(tour: Tour) -> None:
    for name in ("Nguyễn Huệ", "山田太郎"):
        tour.member(name)
    bracket = await tour.slash("tournament", format="single")
    for member in tour.members[2:]:
        await tour.press(bracket, "cup_join", member)
    await tour.shoot("sign-up", bracket)
    await tour.press(bracket, "cup_start")
    await tour.shoot("bracket", bracket, BRACKET)
    await tour.shoot("tournament-match", tour.board_in(tour.threads()[0]), 340)
    await tour.shoot("tournament-ping", tour.latest(tour.threads()[0]), 360)
    played = 0
    while played < len(threads := tour.threads()):
        await tour.turns(tour.board_in(threads[played]), 9, 4)
        played += 1
    await tour.shoot("finished-bracket", bracket, BRACKET)
    await tour.shoot("champion", champion := tour.latest())
    again = await tour.press(champion, "cup_new")
    await tour.shoot("cancel", ask := await tour.press(again, "cup_cancel"))
    await tour.press(ask, "cup_cancel_yes")
    await tour.shoot("cancelled", again)
