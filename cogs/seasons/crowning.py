"""The message that crowns a season's champion."""

from bot.i18n import speaking
from cogs.delivery.post import Notice, PostKind
from cogs.delivery.posts import Posts
from cogs.seasons.views import crowning_view
from data.queries.seasons import CROWNING
from data.records import PostRow


def register_crowning(posts: Posts) -> None:
    store = posts.context.services.store

    async def draw(row: PostRow) -> Notice:
        month = row.number
        title = (await store.seasons.titles(row.guild_id, [month])).get(month)
        top = await store.leaderboards.season_podium(row.guild_id, month)
        with speaking(posts.context.language_of(row.guild_id)):
            return Notice(crowning_view(month, title, top), stale=title is None)

    posts.register(CROWNING, PostKind(draw, slow=lambda row: True))
