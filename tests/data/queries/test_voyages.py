import pytest
from sqlalchemy import text

from data import migrations
from data.records import Shards
from data.store import Store

pytestmark = pytest.mark.both_databases


async def test_the_upgrade_counts_the_streaks_of_earlier_voyages(database_url):
    endings = {1: "won", 2: "won", 4: "won", 5: "void", 6: "won", 7: "won", 8: "won", 9: None}

    async def as_released(connection):
        await connection.run_sync(migrations.upgrade, "2")
        for day, ending in endings.items():
            match = (
                "INSERT INTO matches (id, kind, guild_id, channel_id, level, language, seed, "
                f"opened_at, ending) VALUES ({day}, 'daily', 1, 1, 'mate', 'en', '', 0, :ending)"
            )
            await connection.execute(text(match), {"ending": ending})
            voyage = f"INSERT INTO voyages VALUES (1, {day}, 7, {day}, :score, false)"
            await connection.execute(text(voyage), {"score": ending and 30})

    async with Store(database_url) as store:
        await store.database.write(as_released)
        await store.database.open(Shards())
        streaks = [await store.stats.voyage_streak(1, 7, day) for day in endings]
        assert streaks == [1, 2, 1, 0, 1, 2, 3, 0]
        assert await store.voyages.server_streak(1, 9, ()) == 3
        assert await store.voyages.server_streak(1, 9, (3, 5)) == 6
