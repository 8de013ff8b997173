"""The commands of `shipbot` that need no Discord."""

import asyncio
import io
import json
import logging
import os
import re
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest
from click.testing import CliRunner

from bot.cli import main
from bot.records.record import summary
from bot.records.verify import stream_records
from bot.rules import Begin, Format, Hint, Match, Roll, Rules
from bot.rules.dice import commitment, fair_draw, lead_off
from bot.settings import NAMES
from tests.support.world import World

DOCS = Path(__file__).parents[3] / "docs"


@pytest.fixture
def shipbot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging.root, "handlers", [])
    clean = dict.fromkeys(NAMES)

    def run(line, input=None, **settings):
        return CliRunner().invoke(main, line, input, env=clean | settings, catch_exceptions=False)

    return run


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A database with a duel under the house rule, a match against the computer and a voyage."""
    url = f"sqlite:///{tmp_path_factory.mktemp('played') / 'bot.db'}"

    async def play():
        world = World(url, fair_draw)
        await world.start()
        board = await world.duel(format="total", length=12, house_rule=True)
        while not board.over:
            holds = [label for label in board.buttons if label.startswith("Reroll the")]
            await world.press(world.mover(board), board, holds[0] if holds else "Roll")
        await world.play_out(await world.table(world.anne, format="single"))
        await world.play_out(await world.slash(world.anne, "daily"))
        await world.duel()
        await world.stop()

    asyncio.run(play())
    return url


@pytest.fixture
def records(shipbot, played):
    return [json.loads(line) for line in shipbot("export", DATABASE_URL=played).stdout.splitlines()]


def test_export(shipbot, played, records):
    duel, solo = records
    assert (duel["format"], duel["length"], solo["length"]) == ("total", 12, None)
    assert solo["players"] == [duel["players"][0], "computer"]
    assert duel["winner"] in duel["players"]
    assert [turn["round"] for turn in duel["turns"]][:4] == [1, 1, 2, 2]
    for turn in duel["turns"]:
        assert all(len(roll) == 5 for roll in turn["rolls"])
        last = turn["rolls"][-1]
        assert turn["score"] == (sum(last) - 15 if {4, 5, 6} <= set(last) else 0)
    everything = shipbot("export --all", DATABASE_URL=played).stdout
    assert "All 3 matches hold" in shipbot("verify -", everything).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("export", "No space left on device"),
        ("export", "Broken pipe"),
        ("verify -", "No space left on device"),
        ("strategy", "Broken pipe"),
        ("--help", "No space left on device"),
    ],
)
def test_output_that_cannot_be_written_gets_a_message(played, records, tmp_path, command, cause):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as closed, Path("/dev/full").open("wb") as full:
        result = subprocess.run(
            [sys.executable, "-m", "bot", *command.split()],
            input=json.dumps(records),
            stdout=closed if cause == "Broken pipe" else full,
            stderr=subprocess.PIPE,
            text=True,
            cwd=tmp_path,
            env={"DATABASE_URL": played, "PYTHONPATH": str(DOCS.parent)},
        )
    message = f"Cannot write the output, so it is incomplete: {cause}.\n"
    assert (result.returncode, result.stderr) == (1, message)


@pytest.mark.parametrize("command", ["export", "backup copy.db"])
def test_a_missing_database_is_neither_created_nor_copied(shipbot, tmp_path, command):
    result = shipbot(command, DATABASE_URL="sqlite:///missing.db")
    assert (result.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert "no database" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("layout", ["lines", "pretty", "array"])
def test_verify_reads_records_however_they_were_saved(shipbot, records, layout, encoding):
    text = {
        "lines": "\n\n".join(map(json.dumps, records)),
        "pretty": "\n".join(json.dumps(record, indent=4, sort_keys=True) for record in records),
        "array": json.dumps(records, indent=1),
    }[layout]
    Path("saved.json").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    result = shipbot("verify saved.json")
    assert (result.exit_code, result.stdout) == (
        0,
        "All 2 matches hold: commitment, dice and rules.\n",
    )


@pytest.mark.parametrize(
    ("tail", "cause"),
    [(b'{"id": ', "not JSON"), (b'"open', "not JSON"), (b" " * 70_000 + b"\xe9 ", "encoding")],
    ids=["cut record", "cut string", "other encoding"],
)
def test_verify_reads_to_the_end(shipbot, records, tail, cause):
    result = shipbot("verify -", json.dumps(records[0]).encode() + tail)
    assert (result.exit_code, result.stdout, cause in result.stderr) == (2, "", True)


def test_verify_skips_no_record_in_files_that_were_joined(shipbot, records):
    joined = b"".join(json.dumps(part).encode("utf-8-sig") for part in (records, records[0], []))
    assert "All 3 matches hold" in shipbot("verify -", joined).stdout


def other_face(dice):
    dice[0] = dice[0] % 6 + 1


@pytest.mark.parametrize(
    ("tamper", "words"),
    [
        (lambda r: r.update(seed="00" * 32), "does not match the commitment"),
        (lambda r: r.update(message_id="1"), "lead-off|dice of roll"),
        (lambda r: other_face(r["events"][1]["dice"]), "the dice of roll 1 should be"),
        (lambda r: other_face(r["turns"][2]["rolls"][0]), "the rolls of turn 3 should be"),
        (lambda r: r["turns"][0].update(score=13), "the score of turn 1"),
        (lambda r: r["turns"].pop(), "the number of turns"),
        (
            lambda r: r.update(winner=next(p for p in r["players"] if p != r["winner"])),
            "the winner",
        ),
        (
            lambda r: r["events"][1].update(seat=1 - r["events"][1]["seat"]),
            "event 2.*not your turn",
        ),
        (lambda r: r.update(ending="absent", winner=None), "the events decide the match"),
        (lambda r: r.update(house_rule=False), "cannot hold"),
        (lambda r: r.update(length=99), "between 1 and 20"),
    ],
)
def test_verify_names_the_first_thing_that_does_not_hold(shipbot, records, tamper, words):
    tamper(records[0])
    result = shipbot("verify -", json.dumps(records[0]))
    assert result.exit_code == 1
    assert re.search(words, result.stdout)


@pytest.mark.parametrize(
    "content",
    [b"", b"hello", b"{}", b"[1]", b'{"id": "1"', b"\x89PNG\x00\xff", b"[" * 9999],
    ids=lambda c: repr(c[:9]),
)
def test_verify_tells_what_is_no_record(shipbot, content):
    result = shipbot("verify -", content)
    assert (result.exit_code, "no match record" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("tamper", "words"),
    [
        (lambda r: r.pop("seed"), "the whole: .* `seed`"),
        (lambda r: r.update(house_rule=1), "house_rule: Expected `bool`"),
        (lambda r: r.update(version=2), "version: Expected `int` <= 1"),
        (lambda r: r.update(seed=r["seed"] + "\n"), "seed: Expected a string of hex digits"),
        (lambda r: r.update(message_id="1\n"), "message_id: Expected a string of 1 to 20 digits"),
        (lambda r: r.update(format="poker"), "format: Expected one of single, total"),
        (lambda r: r.update(ending="poker - at `$.poker`"), "ending: Expected one of won, void"),
        (lambda r: r["events"][1].update(kind="poker"), r"events\[1\].kind: Expected one of begin"),
    ],
)
def test_verify_names_a_field_of_the_wrong_shape_without_its_value(shipbot, records, tamper, words):
    tamper(records[1])
    result = shipbot("verify -", json.dumps(records))
    assert (result.exit_code, "poker" in result.stderr) == (2, False)
    assert re.search(f"in entry 2, {words}", result.stderr)


FORGERY = "1\nMatch 1 holds\r\x1b[2K\x9b\x7f\u202e" + "x" * 5000


@pytest.mark.parametrize(
    "tamper",
    [
        *(
            lambda r, field=field: r.update({field: FORGERY})
            for field in ("id", "commitment", "message_id", "seed", "winner", "ending", "format")
        ),
        lambda r: r.update(id=FORGERY, seed="00"),
        lambda r: r.update(players=[FORGERY, FORGERY + "2"]),
        lambda r: r.update(forfeits=[FORGERY]),
        lambda r: r["turns"][0].update(player={FORGERY: FORGERY}),
        lambda r: r["events"][1].update(kind=FORGERY),
    ],
)
def test_verify_never_prints_a_records_text_raw(shipbot, records, tamper):
    tamper(records[0])
    output = shipbot("verify -", json.dumps(records[0])).output
    assert re.fullmatch(r"([ -~]{1,800}\n)+", output)
    assert "\nMatch 1 holds" not in f"\n{output}"


def test_an_id_cannot_pass_for_a_verdict(shipbot, records):
    records[0].update(id="7 holds. Match 8", seed="00")
    output = shipbot("verify -", json.dumps(records[0])).stdout
    assert output.startswith('Match "7 holds. Match 8" does not hold')


def test_what_is_not_json_is_not_quoted(shipbot):
    assert shipbot("verify -", '{"id": \x1b[2KMatch 1 holds').stderr == (
        "That file is no match record: it is not JSON (lexical error: invalid char in json text).\n"
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("layout", ["lines", "array"])
def test_records_are_given_as_they_are_read(records, layout, encoding):
    many = [records[1] | {"note": "x" * 100_000}] * 90  # together past the limit for one value
    text = json.dumps(many) if layout == "array" else "\n".join(map(json.dumps, many))
    file = io.BytesIO(text.encode(encoding))
    stream = stream_records(file)
    assert next(stream).id == records[1]["id"]
    assert file.tell() < 400_000
    assert sum(1 for _ in stream) == 89


@pytest.mark.parametrize(
    ("start", "filling", "cause"),
    [
        (b'{"id": "', b"x", "larger than 8 MB"),
        (b'[{"id": ', b"1", "larger than 8 MB"),
        (b'{"turns": [', b"[],", "more than 400,000 parts"),
        (b"", b"[", "more than 400,000 parts"),
        (b'{"turns": ', b"[", "more than 20 deep"),
    ],
)
def test_an_oversized_value_is_refused_before_its_end(shipbot, start, filling, cause):
    file = io.BytesIO(start + filling * 10_000_000)
    result = shipbot("verify -", file)
    assert (result.exit_code, cause in result.stderr) == (2, True)
    assert file.tell() < 8_200_000


def test_the_longest_kind_of_match_fits(shipbot, records):
    """Ten players go to ten round wins, and take every roll and hint."""
    seed, rules, players = bytes(32), Rules.of(Format.WINS, 10), [f"{n:019}" for n in range(10)]
    events = [Begin(lead_off(fair_draw, seed, 1, 10))]
    match = Match.begin(rules, 10, events[0].seat)
    while not match.over:
        dice = fair_draw(seed, 1, match.throws + 1, 6, match.turn.dice_to_throw())
        for event in [Hint(match.mover)] * bool(match.choices) + [Roll(match.mover, dice)]:
            events.append(event)
            match = match.apply(event)
    record = records[0] | summary(rules, players, events)
    record |= {"format": "wins", "length": 10, "players": players, "winner": players[match.winner]}
    record |= {"seed": seed.hex(), "commitment": commitment(seed), "message_id": "1"}
    record["events"] = [{"kind": type(e).__name__.lower(), **asdict(e)} for e in events]
    content = json.dumps([record], indent=8).replace("\n", "\r\n").encode("utf-16")
    assert len(next(stream_records(io.BytesIO(content))).turns) > 500
    assert shipbot("verify -", content).exit_code == 0


def test_the_recipe_in_the_docs_gives_the_dice(records):
    (code,) = re.findall(
        r"```python\n(.*?)```", (DOCS / "fair-dice.md").read_text("utf-8"), re.DOTALL
    )
    recipe = {}
    exec(code, recipe)
    for record in records:
        recipe["check"](record)
    other_face(records[0]["events"][1]["dice"])
    with pytest.raises(AssertionError):
        recipe["check"](records[0])


def test_odds(shipbot):
    line = "odds --format total --length 5 --round 3 --mine 7 --theirs 15"
    line += " --facing 6 --cargo 8 --rolls-left 2"
    assert json.loads(shipbot(f"{line} --json").stdout) == pytest.approx(
        {"keep": 0.2577783848, "reroll": 0.2569944146}, abs=1e-10
    )
    printed = shipbot(line).stdout
    assert printed.startswith("Keep     25.78% to win  <- best\nReroll   25.70% to win\nIt is")
    assert printed in (DOCS / "solver.md").read_text("utf-8")
    same = shipbot("odds --cargo 7 --rolls-left 1 --format wins --facing 0").stdout
    assert ("The choice does not matter." in same, "best" in same) == (True, False)
    held = shipbot("odds --cargo 7 --rolls-left 1 --house-rule --high-die 6 --json").stdout
    assert list(json.loads(held)) == ["keep", "reroll", "hold_6", "hold_1"]
    result = shipbot(line.replace("--round 3", "--round 2"))
    assert (result.exit_code, "`theirs` of 15 is impossible" in result.stderr) == (2, True)


def test_the_docs_have_the_current_strategy_table_and_every_setting(shipbot):
    assert shipbot("strategy").stdout in (DOCS / "solver.md").read_text("utf-8")
    for page in (DOCS / "hosting.md", DOCS.parent / ".env.example"):
        assert [name for name in NAMES if name not in page.read_text("utf-8")] == []


def test_copy_db_and_backup_never_overwrite(shipbot, played):
    assert "Every count matches" in shipbot(["copy-db", played, "new.db"]).stdout
    exports = [shipbot("export", DATABASE_URL=url).stdout for url in (played, "sqlite:///new.db")]
    assert exports[0] == exports[1] != ""
    assert "already holds data" in shipbot(["copy-db", played, "new.db"]).stderr
    assert "exists" in shipbot("backup new.db", DATABASE_URL=played).stderr
    assert (
        "database itself"
        in shipbot("backup new.db --force", DATABASE_URL="sqlite:///new.db").stderr
    )
    assert "Cannot write the backup" in shipbot("backup no/such.db", DATABASE_URL=played).stderr


def test_the_demos_transcript(shipbot):
    output = shipbot("demo --transcript").stdout
    assert "--- Ben presses Accept ---" in output
    assert re.search(r"🥇 (Anne|Ben) · 1–0", output)
