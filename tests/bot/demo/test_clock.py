"""Days pass in the demo, and stop for the visitor."""

from tests.support.demo import EIGHT, TWELVE, visiting

DAY = 86_400


async def set_up(anne):
    assert await anne.press("Set up") and await anne.press("Start")


async def test_anne_plays_a_game_night_at_which_time_has_stopped():
    async with visiting() as anne:
        await set_up(anne)
        await anne.env.advance_time(4 * DAY)
        assert "Game night" in await anne.let_pass(1)
        assert "Take your turn" in await anne.note()
        assert await anne.press("Take my turn")
        await anne.play()
        while anne.clock.night() and await anne.press("Take my turn"):  # a roll-off
            await anne.play()
        assert anne.sees("wins game night") and anne.sees("4 have played")


async def test_a_day_finishes_a_voyage_that_was_left_and_costs_no_live_turn():
    async with visiting() as anne:
        await set_up(anne)
        for label in ("Daily voyage", "Roll", "A duel"):
            assert await anne.press(label)
        before = anne.services.tables.at(anne.channel.id).table
        assert await anne.let_pass(1) is None
        assert [session.table for session in anne.services.tables] == [before]
        assert anne.sees("4 have sailed") and anne.sees("Daily voyage · Jan 20")


async def test_a_slow_match_takes_a_day_for_each_of_the_rivals_visits():
    async def win_turns(count):
        await anne.others.sail(anne.clock.today)  # or their voyages would take the dice
        for _ in range(count):
            anne.dice.load(TWELVE)
            assert await anne.press("Roll") and await anne.press("Keep 12")

    async with visiting() as anne:
        began = anne.env.now()
        assert await anne.press("A day a turn")
        await win_turns(1)
        await anne.env.advance_time(600)  # in which the table leaves memory
        await anne.others.catch_up()
        assert await anne.note() == "Cleo is away, and moves when you let a day pass."

        anne.dice.load(*[EIGHT] * 17)  # three voyages and her two turns
        assert f"{anne.actor.mention}, it is your turn" in await anne.let_pass(7)
        assert (anne.env.now() - began).days == 1
        assert await anne.press("Show the board")
        assert anne.sees("Round 1: Cleo **8**, Anne **12**") and anne.sees("Cleo kept cargo **8**")

        await win_turns(2)
        anne.dice.load(*[EIGHT] * 16)
        await anne.let_pass(1)
        assert anne.sees("Anne wins") and not anne.sees("ran out")
