"""A download is whole, fits Discord's limit, and leaves nothing behind."""

import asyncio
import gzip
import json
import os
import stat
from collections import defaultdict
from unittest.mock import patch

import pytest
from sqlalchemy import update

from bot.privacy.download import download
from bot.records import verify
from data.records import DAY
from data.schema import events, metadata
from tests.support.history import fill
from tests.support.world import Screen

MATCHES = 130  # more than a page of anything


@pytest.fixture
async def ids(world):
    ends = range(world.now - MATCHES * DAY, world.now, DAY)
    return await fill(world.store, world.guild.id, (world.anne.id, world.ben.id), ends)


async def downloaded(world, limit=10 << 20):
    """The content of each file by its name, and the messages."""
    card, emit = await world.slash(world.anne, "privacy"), world.env.backend.emit

    def with_limit(event, payload, **options):
        emit(event, payload | {"attachment_size_limit": limit}, **options)

    with patch.object(world.env.backend, "emit", with_limit):
        answer = await world.anne.click(card, label="Download my data")
    sent = [Screen(world.env, each._message) for each in (answer.response, *answer.followups)]
    assert all(each.ephemeral for each in sent)
    return {each._message.attachments[0]["filename"]: each.file() for each in sent}, sent


@pytest.mark.both_databases
async def test_it_is_packed_and_then_split_as_the_limit_asks(world, ids):
    files, _ = await downloaded(world)
    whole = files["my-data.json"]
    data = json.loads(whole)
    assert whole == json.dumps(data).encode()
    for table, key in (("matches", "id"), ("results", "match_id"), ("seats", "match_id")):
        assert [int(row[key]) for row in data[table]] == ids
    verify.check(verify.Claimed.of(data["matches"][-1]))

    files, _ = await downloaded(world, len(whole) - 1)
    assert gzip.decompress(files["my-data.json.gz"]) == whole

    files, sent = await downloaded(world, 20_000)
    assert list(files) == [f"my-data-{number + 1}.json.gz" for number in range(len(sent))]
    assert f"File 2 of {len(sent)}" in sent[1]
    *full, last = map(len, files.values())
    assert last <= 20_000 and all(12_000 < size <= 20_000 for size in full)
    joined = defaultdict(list)
    for content in files.values():
        for table, rows in json.loads(gzip.decompress(content)).items():
            joined[table] += rows
    assert joined == data


async def test_it_has_every_table_that_names_a_member_and_what_was_shared(world):
    await world.turns(voyage := await world.slash(world.anne, "daily"), *[8] * 5)
    for shared in (False, True):
        data = json.loads((await downloaded(world))[0]["my-data.json"])
        assert [row["shared"] for row in data["voyages"]] == [shared]
        await world.press(world.anne, voyage, "Share")
    assert data.keys() >= {name for name, t in metadata.tables.items() if "user_id" in t.c}


async def test_an_unreadable_match_gives_its_moves_as_they_are(world):
    await world.beat(world.anne, world.ben)
    await world.store.database.execute(update(events).values(kind="mutiny"))
    data = json.loads((await downloaded(world))[0]["my-data.json"])
    assert [move["kind"] for move in data["moves_in_unreadable_matches"]] == ["mutiny"] * 5


@pytest.mark.skipif(os.name != "posix", reason="it reads the files' modes and links")
async def test_several_at_once_get_their_own_in_files_that_have_no_name(world, ids):
    turn, done, opened = asyncio.Lock(), [], []

    async def ask(member):
        async with download(world.store, member.id, 10 << 20, turn) as files:
            opened.append(file := files["my-data.json"])
            status = os.fstat(file.fileno())
            assert (stat.S_IMODE(status.st_mode), status.st_nlink) == (0o600, 0)
            done.append({int(row["user_id"]) for row in json.load(file)["seats"]})

    await asyncio.gather(*map(ask, (world.anne, world.ben, world.cleo)))
    assert done[0] == set(), "the short one waited for a long one"
    assert {world.anne.id} in done and {world.ben.id} in done
    assert all(file.closed for file in opened)
