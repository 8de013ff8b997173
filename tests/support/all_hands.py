"""A round for all hands, as the members of a `World` play it."""

from data import periods

TAKE = "Take my turn"
WINS = periods.among_all_hands(periods.ALL_TIME)


async def call(world, host=None, channel=None, **options):
    return await world.slash(host or world.anne, "allhands", channel, **{"turns": 1} | options)


async def take(world, member, card, *scores):
    board = await world.press(member, card, TAKE)
    await world.turns(board, *scores)
    return board


async def play(world, card, *scores):
    """One turn each, for Anne, Ben and so on."""
    return [
        await take(world, m, card, score) for m, score in zip(world.members, scores, strict=False)
    ]


async def run_out(world):
    await world.wait(180)


async def tie(world, *scores):
    """A round whose roll-off has just been called."""
    card = await call(world)
    await play(world, card, *scores)
    await run_out(world)
    return card


def pings(world):
    return [post.pinged for post in world.posts() if post.pinged]


def announcements(world):
    return [post for post in world.posts() if "🏆" in post]


async def wins(world):
    """Each member's counted wins, if they have any."""
    stats, guild_id = world.store.stats, world.guild.id
    totals = {m.name: await stats.totals(guild_id, m.id, [WINS]) for m in world.members}
    return {name: total[WINS].won for name, total in totals.items() if total[WINS].won}


async def assert_won(world, member, counted=True):
    """The round has one result and one announcement, and nothing of it is left live."""
    (announcement,) = announcements(world)
    assert f"{member.name} wins" in announcement
    assert await wins(world) == ({member.name: 1} if counted else {})
    assert (pings(world), list(world.bot.services.contests), len(world.tables)) == ([], [], 0)
