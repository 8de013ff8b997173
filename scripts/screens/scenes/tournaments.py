"""A tournament, from the sign-up to the champion."""

import discord
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType
from simcord.results import ResponseMessage

from scripts.screens.tour import Tour


async def tournament(tour: Tour) -> None:
    for name in ("Nguyễn Huệ", "山田太郎"):
        tour.member(name)
    bracket = await tour.slash("tournament", format="single")
    for member in tour.members[2:]:
        await tour.press(bracket, "cup_join", member)
    await tour.shoot("sign-up", bracket)
    await tour.press(bracket, "cup_start")
    await tour.shoot("bracket", bracket)
    await tour.shoot("tournament-match", tour.board_in(tour.threads()[0]), 340)
    await tour.shoot("tournament-ping", tour.latest(tour.threads()[0]), 360)
    played = 0
    while played < len(threads := tour.threads()):
        await tour.turns(tour.board_in(threads[played]), 9, 4)
        played += 1
    await tour.shoot("finished-bracket", bracket)
    await tour.shoot("all-matches", await tour.press(bracket, "cup_matches"))
    await tour.shoot("champion", champion := tour.latest())
    again = await tour.press(champion, "cup_new")
    await tour.shoot("cancel", ask := await tour.press(again, "cup_cancel"))
    await tour.press(ask, "cup_cancel_yes")
    await tour.shoot("cancelled", again)


async def _drawn(tour: Tour, count: int) -> ResponseMessage:
    bracket = await tour.slash("tournament", format="single")
    for number in range(len(tour.members), count):
        tour.member(f"Deckhand {number}")
    for member in tour.members[1:]:
        await tour.press(bracket, "cup_join", member)
    return await tour.press(bracket, "cup_start")


async def of_twelve(tour: Tour) -> None:
    bracket = await _drawn(tour, 12)
    await tour.turns(tour.board_in(tour.threads()[0]), 9, 4)
    await tour.shoot("bracket-of-12", bracket)


async def of_thirty_two(tour: Tour) -> None:
    await tour.shoot("bracket-of-32", bracket := await _drawn(tour, 32))
    await tour.shoot("all-matches-of-32", await tour.press(bracket, "cup_matches"))


async def without_threads(tour: Tour) -> None:
    denied = discord.Permissions(create_public_threads=True).value
    no_threads = Overwrite(tour.us.id, OverwriteType.MEMBER, 0, denied)
    tour.env.backend.set_overwrite(tour.channel.id, no_threads)
    tour.member("Maximiliane Schmidt")
    table = await tour.slash("ship")
    bracket = await _drawn(tour, 8)
    await tour.shoot("bracket-waiting", bracket)
    await tour.press(table, "leave")
    await tour.shoot("bracket-in-turn", bracket)
    await tour.shoot("end-bout", await tour.press(await tour.admin_page("tidying"), "admin_end"))
