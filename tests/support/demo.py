"""The demo's visitor, with no browser."""

from contextlib import asynccontextmanager

from bot.demo import labels_of, words_of
from bot.demo.visit import open_visit
from tests.support.world import LoadedDice

EIGHT, TWELVE = (6, 5, 4, 4, 4), (6, 5, 4, 6, 6)


class Anne:
    """She acts as the page lets her: in one channel, and with the others answering each time."""

    def __init__(self, visit, dice):
        self.env, self.channel, self.actor, self.others, self.card, self.clock, self.guide = visit
        self.services, self.dice = self.env.bot.services, dice

    def posts(self):
        seen = self.channel.history(viewer=self.actor)
        return [(m, self.env.backend.get_message(self.channel.id, m.id)) for m in reversed(seen)]

    def sees(self, words):
        return any(words in words_of(stored) for _, stored in self.posts())

    async def slash(self, name, **options):
        await self.actor.slash(self.channel, name, **options)
        await self.others.catch_up()

    async def press(self, *starts):
        """Press the lowest button whose label starts so. Return whether there was one."""
        for message, stored in self.posts():
            for label in labels_of(stored.components):
                if label.startswith(starts):
                    await self.actor.click(message, label=label)
                    await self.card.answer()
                    await self.others.catch_up()
                    return True
        return False

    async def let_pass(self, days):
        """Return the words of the message that time stopped for, if it did."""
        await self.clock.start(days)
        while self.clock.passing:
            await self.clock.step()
        await self.others.catch_up()
        stops = (stored for _, stored in self.posts() if stored.id == self.clock.stopped_at)
        return next(map(words_of, stops), None)

    async def note(self):
        return (await self.guide.status()).note

    async def play(self):
        while await self.press("Roll", "Keep "):
            pass
        assert not list(self.services.tables)


@asynccontextmanager
async def visiting(*rolls):  # no fixture, as SimCord must end in the task that it began in
    dice = LoadedDice()
    async with open_visit(dice) as visit:
        dice.load(*rolls)
        await visit.card.post()
        yield Anne(visit, dice)
