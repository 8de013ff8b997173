"""Sends and corrects whatever the `posts` table says is due."""

from functools import partial
from weakref import WeakValueDictionary

from cogs.delivery.context import DeliveryContext
from cogs.delivery.post import Post, PostKind
from data.records import NO_SERVER, PostKey, PostRow


class Posts:
    """Takes up each post as a commit makes it due, at a start, and when access returns."""

    def __init__(self, context: DeliveryContext) -> None:
        self.context = context
        self._services = services = context.services
        self._kinds: dict[str, PostKind] = {}
        # A post is in memory only while a task or a timer has work for it.
        self._posts: WeakValueDictionary[PostKey, Post] = WeakValueDictionary()
        services.store.posts.on_due.subscribe(self.refresh)
        context.on_ready.subscribe(lambda: self._look_again(restarted=True))
        context.on_access.subscribe(self._look_again)
        if services.settings.shard_ids:  # another process may have made posts due here
            services.forgetting.on_forgotten.subscribe(self._look_again)

    def register(self, name: str, kind: PostKind) -> None:
        self._kinds[name] = kind

    def __getitem__(self, row: PostRow) -> Post:
        post = self._posts.get(row.key)
        if post is None:
            post = self._posts[row.key] = Post(self.context, self._kinds[row.kind], row)
        return post

    def refresh(self, row: PostRow) -> None:
        """See to a post in the background."""
        if row.guild_id != NO_SERVER and not self._services.settings.shards.own(row.guild_id):
            return
        behind = self.context.pacer.backlog and not self[row].sender.must_follow_up()
        if behind or self._kinds[row.kind].slow(row):
            self._queue(row)
        else:
            self[row].refresh()

    def _queue(self, row: PostRow, *, restarted: bool = False) -> None:
        """In a lane, where thousands take little memory. A new message waits for no edit."""
        context, job = self.context, partial(self._redraw, row, restarted=restarted)
        lane = context.slow_lane if self._kinds[row.kind].slow(row) else context.backlog_lane
        lane.add(row.key, job, first=not row.message_id)

    def _look_again(
        self, guild_id: int | None = None, channel_id: int | None = None, *, restarted: bool = False
    ) -> None:
        async def queue_due() -> None:
            services = self._services
            for row in await services.store.posts.due(services.settings.shards, guild_id):
                if channel_id in (None, row.channel_id):
                    self._queue(row, restarted=restarted)

        self._services.scheduler.after((self, guild_id, channel_id, restarted), 0, queue_due)

    async def _redraw(self, row: PostRow, *, restarted: bool = False) -> None:
        post = self[row]
        if restarted and row.message_id:  # the last process may have been cut off in an edit
            post.expect_late_edit()
        await post.redraw()
