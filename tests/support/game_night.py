"""Game nights and seasons, as the members of a `World` meet them."""

from tests.support.world import ms


async def hold_nights(world, **settings):
    """On Fridays at 20:00 for an hour, unless the settings say otherwise."""
    nights = world.bot.services.game_nights
    settings = {"night_channel": world.channel.id} | settings
    await world.inside(nights.change(world.guild.id, **settings))


async def post_daily(world):
    await world.inside(world.bot.services.daily_posts.move(world.guild.id, world.channel.id))


def nights(world):
    return [post for post in world.posts() if "### 🎲 Game night" in post]


def crownings(world):
    return [post for post in world.posts() if post.plain.lstrip("# ").startswith("👑")]


def stamp(moment, style="f"):
    return f"<t:{ms(moment) // 1000}:{style}>"


async def void(world, match_id):
    asked = await world.slash(world.admin, "shipadmin", match=str(match_id))
    await world.press(world.admin, asked, "Yes, void it")
    await world.wait(40)


def match_id(board):
    return int(board.menu("review")["custom_id"].rpartition(":")[2])
