"""A member gets what they asked for, or is told why not."""

import pytest

from tests.support.world import refused


@pytest.mark.parametrize("pending", [False, True])
async def test_a_challenge_from_someone_who_has_a_table_says_why_not(world, pending):
    board = await world.slash(world.anne, "ship", **{"opponent": world.cleo} if pending else {})
    answer = await world.slash(world.anne, "challenge", opponent=world.ben)
    assert refused(answer, "You already have a table here")
    assert [post.id for post in world.posts()] == [board.id]
    await world.press(world.anne, answer, "Open my own in a thread")
    assert world.posts(*world.channel.threads)[0].pinged == [world.ben.id]
    assert "Anne" not in world.channel.threads[0].name


async def test_the_same_challenge_again_brings_it_down_and_other_terms_do_not(world):
    await world.slash(world.anne, "challenge", opponent=world.ben, format="total")
    for options in ({}, {"format": "total"}):
        again = await world.slash(world.anne, "challenge", opponent=world.ben, **options)
        assert [post.id for post in world.posts()] == [again.id]
    other = await world.slash(world.anne, "challenge", opponent=world.ben, format="wins")
    assert refused(other, "You already have a table here")


async def test_options_during_a_match_against_the_computer(world):
    board = await world.table(world.anne)
    answer = await world.slash(world.anne, "ship", opponent=world.us, level="mate")
    assert refused(answer, "already have a match against the computer")
    assert "Join" in (await world.slash(world.anne, "ship", format="target")).buttons
    assert board.exists


async def test_a_level_for_a_person_is_pointed_out(world):
    answer = await world.slash(world.anne, "ship", opponent=world.ben, level="mate")
    assert refused(answer, "`level` is for the computer")
    assert "challenges you" in world.posts()[0]


async def test_another_level_at_ones_own_open_table_is_not_dropped(world):
    await world.slash(world.anne, "ship")
    assert refused(await world.slash(world.anne, "ship", level="mate"), "already have a table")


async def test_rematch_accepts_though_one_has_declined_and_the_host_takes_no_challenges(world):
    board = await world.table(world.anne, world.ben, world.cleo)
    await world.turns(board, 5, 6, 7)
    await world.press(world.anne, await world.slash(world.anne, "privacy"), "Refuse challenges")
    await world.press(world.cleo, await world.press(world.anne, board, "Rematch"), "Leave")
    assert "Roll" in (await world.press(world.ben, board, "Rematch")).buttons


async def test_rematch_accepts_only_the_same_players_offer(world):
    old = await world.beat(world.ben, world.cleo)
    offer = await world.press(world.anne, await world.beat(world.anne, world.ben), "Rematch")
    assert (await world.press(world.ben, old, "Rematch")).pinged == [world.cleo.id]
    assert "Accept" in offer.buttons


@pytest.mark.parametrize("who", ["anne", "ben"])
async def test_anyone_can_back_out_of_a_group_rematch(world, who):
    board = await world.table(world.anne, world.ben, world.cleo)
    await world.turns(board, 5, 6, 7)
    offer = await world.press(world.anne, board, "Rematch")
    await world.press(world.ben, offer, "Join")
    await world.press(getattr(world, who), offer, "Leave")
    await world.press(world.cleo, offer, "Join")
    assert "Roll" in offer.buttons
    assert who.title() not in offer


@pytest.mark.parametrize("released", [False, True])
async def test_play_on_after_the_end_does_not_say_that_you_are_still_in(world, released):
    board = await world.duel(format="single")
    early, late = [await world.more(world.anne, board, "Forfeit") for _ in range(2)]
    for question in (early, late) if released else ():
        question.menu("stay")["custom_id"] = "ship:play_on"
        question._message.components[0]["components"][1]["components"][0]["custom_id"] = (
            "ship:play_on"
        )
    assert "You are still in" in await world.press(world.anne, early, "Play on")
    await world.turns(board, 9, 3)
    said = "no longer in that match" if released else "This match is over"
    assert said in await world.press(world.anne, late, "Play on")


async def test_after_a_minute_anyone_seated_may_start_and_an_admin_always(world):
    board = await world.slash(world.anne, "ship")
    await world.wait(100)
    await world.press(world.ben, board, "Join")
    await world.wait(58)
    assert refused(await world.press(world.ben, board, "Start"), "You can too <t:")
    await world.wait(2)
    assert refused(await world.press(world.cleo, board, "Start"), "Only the host")
    assert "Roll" in (await world.press(world.ben, board, "Start")).buttons

    board = await world.slash(world.cleo, "ship", world.thread())
    await world.press(world.dev, board, "Join")
    assert "Roll" in (await world.press(world.admin, board, "Start")).buttons


@pytest.mark.parametrize("organiser_is", ["absent", "forgotten"])
async def test_an_entrant_may_start_for_the_organiser(world, organiser_is):
    bracket = await world.slash(world.anne, "tournament")
    for member in (world.ben, world.cleo, world.dev, world.emre):
        await world.press(member, bracket, "Join")
    assert refused(await world.press(world.ben, bracket, "Start"), "You can too <t:")
    if organiser_is == "absent":
        await world.wait(60)
    else:
        card = await world.slash(world.anne, "privacy")
        for label in ("Forget me", "Yes, forget me"):
            await world.press(world.anne, card, label)
    stranger = world.member("Stranger")
    assert refused(await world.press(stranger, bracket, "Start"), "organiser or an admin")
    assert "All matches" in (await world.press(world.ben, bracket, "Start")).buttons
    await world.wait(3)
    names = [thread.name for thread in world.channel.threads]
    assert names
    assert not [name for name in names for member in world.members if member.name in name]
