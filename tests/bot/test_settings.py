"""Settings as people save and type them, and secrets in the log."""

import logging

import pytest

from bot.hosting.logs import start_logging
from bot.settings import NAMES, READERS, BadSettings, Settings, load_settings

TOKEN = "abc.DEF-123_xyz"


@pytest.fixture
def load(tmp_path):
    def load(content=b"", **environment):
        (tmp_path / ".env").write_bytes(content)
        return load_settings(environment, tmp_path / ".env")

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "line",
    [
        "DISCORD_TOKEN={}",
        'DISCORD_TOKEN="{}"',
        "export DISCORD_TOKEN='{}'",
        "  DISCORD_TOKEN = {}  ",
        "DISCORD_TOKEN={} # from the portal",
        "DISCORD_TOKEN=Bot {}",
        'DISCORD_TOKEN="Bot {}"  # café',
        "discord_token=“{}”",
    ],
)
def test_env_files_as_people_save_them(load, line, encoding):
    text = f"{line.format(TOKEN)}\r\nSHARD_COUNT= # none\r\nHEALTH_PORT=8080\r\n"
    settings, warnings = load(text.encode(encoding))
    assert settings.discord_token == TOKEN
    assert (settings.health_port, settings.shard_count, warnings) == (8080, None, [])


@pytest.mark.parametrize("padding", ["", " "])
@pytest.mark.parametrize(
    ("first", "second"),
    [("utf-8", "utf-16-le"), ("utf-8", "utf-16"), ("utf-8-sig", "utf-16-le"), ("utf-16", "utf-8")],
)
def test_a_file_of_mixed_encodings_is_refused(load, first, second, padding):
    appended = f"DISCORD_TOKEN={TOKEN}\r\nSHARD_COUNT=2\r\n".encode(second)
    with pytest.raises(BadSettings, match=r"encoding.*UTF-8"):
        load(f"HEALTH_PORT=8080{padding}\n".encode(first) + appended)


def test_the_environment_wins_unless_it_is_empty(load):
    settings, _ = load(
        b"HEALTH_PORT=1\nSHARD_COUNT=4", HEALTH_PORT="2", SHARD_COUNT="", SHARD_IDS="0, 2-3"
    )
    assert (settings.health_port, settings.shard_count, settings.shard_ids) == (2, 4, (0, 2, 3))


def test_slips_are_pointed_out_without_their_values(load):
    content = f"DISCROD_TOKEN={TOKEN}\nTOKEN={TOKEN}\nEDITOR=vi".encode()
    _, warnings = load(content, DATABASE_ULR="x", HTTP_PROXY="x", DISCORD_WEBHOOK="x")
    assert warnings == [
        "DISCROD_TOKEN in .env is not a setting. Did you mean DISCORD_TOKEN?",
        "TOKEN in .env is not a setting. Did you mean DISCORD_TOKEN?",
        "DATABASE_ULR in the environment is not a setting. Did you mean DATABASE_URL?",
    ]


@pytest.mark.parametrize(
    ("environment", "message"),
    [
        ({"DISCORD_TOKEN": "two halves"}, "DISCORD_TOKEN is not usable: a token has no spaces"),
        ({"DATABASE_URL": "bot.db"}, "DATABASE_URL is not usable: A database URL must look like"),
        ({"DATABASE_URL": "sqlite:///~nobody-at-all/bot.db"}, "DATABASE_URL is not usable"),
        ({"DATABASE_URL": 'sqlite:///bot.db"'}, "ends with a quote"),
        ({"HEALTH_PORT": "eighty"}, "HEALTH_PORT is not usable"),
        ({"HEALTH_PORT": "eighty", "LOG_LEVEL": "loud"}, "^HEALTH_PORT is not .* LOG_LEVEL is not"),
        ({"DISCORD_API_URL": "localhost"}, "starts with https://"),
        ({"SHARD_COUNT": "2", "SHARD_IDS": "2"}, "below SHARD_COUNT"),
        ({"SHARD_COUNT": "2", "SHARD_IDS": "one"}, "like 0,1,2"),
        ({"SHARD_IDS": "0", "HEALTH_PORT": "0"}, "^HEALTH_PORT is not .* needs SHARD_COUNT too"),
        ({"HEALTH_PORT": "65536"}, "a whole number from 1 to 65535"),
        ({"HEALTH_PORT": "1e3"}, "a whole number"),
        ({"DEV_GUILD_ID": str(2**63)}, "a whole number"),
        ({"REPLACE_COMMANDS": "maybe"}, "true or false"),
    ],
)
def test_a_bad_setting_is_named(load, environment, message):
    with pytest.raises(BadSettings, match=message) as error:
        load(**environment)
    assert "halves" not in str(error.value)


def test_every_bad_setting_is_named_at_once_and_none_is_quoted(load):
    with pytest.raises(BadSettings) as error:
        load(**dict.fromkeys(NAMES, "two halves"))
    unnamed = [name for name in NAMES if f"{name} is not" not in str(error.value)]
    assert unnamed == ["HEALTH_HOST", "START_AFRESH"]
    assert "halves" not in str(error.value)


def test_every_setting_has_its_reader():
    assert list(READERS) == NAMES


@pytest.mark.parametrize("typed", ["8080", "08080", "+8080", "8_080", "8080.0"])
def test_numbers_as_people_type_them(load, typed):
    assert load(HEALTH_PORT=typed)[0].health_port == 8080


@pytest.mark.parametrize(
    ("yes", "no"),
    [("True", "False"), ("yes", "NO"), ("on", "off"), ("1", "0"), ("y", "n"), ("t", "f")],
)
def test_switches_as_people_type_them(load, yes, no):
    assert load(REPLACE_COMMANDS=yes)[0].replace_commands is True
    assert load(REPLACE_COMMANDS=no)[0].replace_commands is False


def test_printed_settings_show_no_secret():
    settings = Settings(discord_token=TOKEN, database_url=TOKEN, discord_proxy_url=TOKEN)
    assert TOKEN not in f"{settings} {settings!r} {settings.__rich_repr__()}"


def test_secrets_never_reach_the_log(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    start_logging(Settings(discord_token=TOKEN, database_url="postgres://me:p%40ss@host/db"))
    logging.getLogger("any").error("%s p%%40ss", TOKEN, exc_info=ValueError("p@ss"))
    assert capsys.readouterr().err.endswith("any: [secret] [secret]\nValueError: [secret]\n")


def test_a_password_among_the_options_never_reaches_the_log(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    url = "postgres://host/db?password=t%69de&sslpassword=rope"
    start_logging(Settings(database_url=url))
    logging.getLogger("any").error("%s tide rope", url)
    assert capsys.readouterr().err.endswith("any: [secret] [secret] [secret]\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "written",
    [
        r"sqlite:///C:\bot\new.db",
        r"'sqlite:///C:\bot\new.db'",
        '"sqlite:///C:/Jörg/my #1 bot.db"',
        "sqlite:///C:/Users/Иван/bot.db",
        "postgres://me:x9€Q@host/db",
        "postgres://me:pa$$${HOME}$HOME@host/db",
        '"postgres://me:pa$$${HOME}$HOME@host/db"',
    ],
)
def test_a_value_is_read_as_written(load, written, encoding):
    settings, warnings = load(f"DATABASE_URL={written}\n".encode(encoding))
    assert (settings.database_url, warnings) == (written.strip("'\""), [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (rb'DATABASE_URL="sqlite:///C:\bot\new.db"', "backslash"),
        (rb'DATABASE_URL="sqlite:///\\server\share.db"', "backslash"),
        ("DATABASE_URL=sqlite:///bot.db\u200b".encode(), "invisible"),
        ("\u200bDATABASE_URL=sqlite:///bot.db".encode(), "invisible"),
        ("DATABASE_URL=sqlite:///Jörg.db\n".encode() + "# café".encode("cp1252"), "mixed encoding"),
        ("HEALTH_PORT=80 \n# café".encode("cp1252"), "old or mixed encoding"),
        ("HEALTH_PORT=80 \n# cafés".encode("cp1252"), "old or mixed encoding"),
    ],
)
def test_a_value_that_could_be_misread_is_refused(load, content, cause):
    with pytest.raises(BadSettings, match=cause):
        load(content)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("lines", "number"),
    [
        ("DATABASE_URL=\npostgres://me:Rope@host/db", 5),
        ("DATABASE_URL=\n\n  postgres://me:Rope@host/db?sslmode=require", 6),
        ('DATABASE_URL="sqlite:///Rope.db', 4),
        ("DATABASE_URL='sqlite:///Rope.db\nLOG_LEVEL='INFO'", 4),
        ('DATABASE_URL="sqlite:///Rope\n.db"', 4),
        ('OTHER="Rope\nDATABASE_URL=sqlite:///bot.db\nLAST=b"', 4),
        ("OTHER=RopeDATABASE_URL=sqlite:///bot.db", 4),  # as >> leaves it after an unended line
        ("DATABASE_URL=sqlite:///Rope.db LOG_LEVEL=INFO", 4),
        ("DATABASE_URL: sqlite:///Rope.db", 4),
        ("set DATABASE_URL=sqlite:///Rope.db", 4),
        ("$env:DATABASE_URL='sqlite:///Rope.db'", 4),
        ("DATABASE_URL", 4),
        ("Rope", 4),
    ],
)
def test_a_line_that_cannot_be_read_is_refused_by_its_number(load, lines, number, newline):
    text = f"# Mine\nHEALTH_PORT=1\n\n{lines}\nSHARD_COUNT=2\n"
    with pytest.raises(BadSettings, match=f"^Line {number} of .env cannot be read") as error:
        load(text.replace("\n", newline).encode())
    assert "Rope" not in str(error.value)


def test_what_cannot_be_misread_is_let_through(load):
    content = b'KEY="two\nlines"\nmy.app-name=x\nDATABASE_URL=sqlite:///a.db\nDATABASE_URL=\n \n'
    settings, warnings = load(content)
    assert (settings.database_url, warnings) == ("sqlite:///a.db", [])


@pytest.mark.parametrize("name", ["DB_URL", "DATABASE_ULR", "DATABASE_URI"])
def test_the_default_never_stands_in_for_a_misspelt_database(load, name):
    content = f"{name}=sqlite:///a.db".encode()
    with pytest.raises(BadSettings, match="Did you mean DATABASE_URL"):
        load(content)
    assert len(load(content, DATABASE_URL="sqlite:///b.db")[1]) == 1


def test_a_link_to_nowhere_is_refused_and_a_folder_is_passed_over(tmp_path):
    (tmp_path / ".env").symlink_to(tmp_path / "gone")
    with pytest.raises(BadSettings, match="Cannot read"):
        load_settings({}, tmp_path / ".env")
    (tmp_path / "gone").mkdir()
    assert load_settings({}, tmp_path / ".env") == (Settings(), [])
