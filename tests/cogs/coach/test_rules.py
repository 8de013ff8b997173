from tests.support.world import refused


async def test_the_rules_are_pages_that_take_their_tips_from_the_solver(world):
    card = await world.slash(world.anne, "rules")
    assert refused(card, "The other two dice are your cargo")
    assert "<:held6:" in card.text
    for topic, words in (
        ("tips", "keep 8 or more with two rolls left, 7 or more with one"),
        ("questions", "46% of all turns"),
        ("tips", "keep 9 or more, then 8 or more"),
        ("match", "The tied leaders roll off"),
        ("lore", "12 is midnight"),
        ("turn", "in that order"),
    ):
        assert words not in card
        await world.pick(world.anne, card, "rules_page", topic)
        assert words in card


async def test_how_to_play_is_a_private_message_of_its_own(world):
    stats = await world.slash(world.anne, "stats")
    assert refused(await world.press(world.anne, stats, "How to play"), "in that order")
    assert "No matches here yet" in stats
