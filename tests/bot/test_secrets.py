"""No command shows a secret, however it is mistyped. Nothing here connects."""

import logging
import sys

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.cli import main
from bot.hosting.logs import hide_secrets
from bot.settings import NAMES, BadSettings, load_settings
from data.engine.database import backend_for
from data.errors import Unusable

MARKS = st.text("/@:?#&=%+[]\\ ;,'\"$\n1℀", max_size=2)
TOKEN = f"{'Tide' * 6}.GRopeX.{'Knot' * 9}"
FORMS = [
    "postgresql://me:{}@host/db",
    "postgres://me:{}@host:5432/db?sslmode=require",
    "postgresql://me/{}@host/db",
    "postgresql:///me:{}@host/db",
    "jdbc:postgresql://host:5432/db?user=me&password={}",
    "postgresql://host/db;password={}",
    "postgresql://host/db&password={}",
    "mysql://me:{}@host/db",
    "sqlite:///postgresql:/me:{}@host/db",
    "sqlite:///me:{}@host/db",
    "sqlite:///host=host password={}",
]


def shows_a_secret(words):
    return any(part in words for part in ("Tide", "Rope", "Knot"))


@settings(max_examples=500)
@given(st.sampled_from(FORMS), MARKS, MARKS, MARKS)
def test_neither_a_databases_name_nor_a_refusal_has_any_of_the_password(form, a, b, c):
    try:
        said = backend_for(form.format(f"{a}Tide{b}Rope{c}Knot")).name
    except Unusable as error:
        said = str(error)
    assert not shows_a_secret(said)


@pytest.mark.parametrize(
    "arguments",
    [
        ["postgresql://me:Tide@host/db"],
        [f"--token={TOKEN}"],
        ["run", TOKEN],
        ["doctor", "postgresql://me:Tide@host/db"],
        ["export", "--all=postgresql://me:Tide@host/db"],
        ["verify", "postgresql://me:Tide@host/db"],
        ["backup", "postgresql://me:Tide@host/db"],
        ["copy-db", "a.db", "postgresql://me:Tide", "Rope@host/db"],
        ["copy-db", "a.db", "me:Tide/Rope@host/db"],
        ["copy-db", "postgresql:/me:Tide@host/db", "a.db"],
    ],
)
def test_a_secret_in_the_wrong_place_is_not_repeated(arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code
    assert result.output
    assert not shows_a_secret(result.output)
    assert not list(tmp_path.iterdir())


def test_a_crash_shows_no_password(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    hide_secrets("postgresql://me:Tide/Rope@host/db")
    sys.excepthook(ValueError, ValueError("Tide/Rope"), None)
    assert capsys.readouterr().err.endswith("ValueError: [secret]\n")


@pytest.mark.parametrize("form", ['"{}"', "'{}'\r", ' " {} " ', "“{}”", "{} \r"])
def test_quotes_and_spaces_around_any_setting_are_dropped(form, tmp_path):
    clean = dict.fromkeys(NAMES, "") | {
        "DISCORD_TOKEN": TOKEN,
        "DATABASE_URL": "postgres://me:it's@host/db",
        "SHARD_COUNT": "2",
        "SHARD_IDS": "0,1",
        "HEALTH_HOST": "::1",
        "LOG_LEVEL": "debug",
    }
    typed = {name: form.format(value) for name, value in clean.items()}
    assert load_settings(typed, tmp_path / ".env") == load_settings(clean, tmp_path / ".env")


def test_a_lone_quote_is_named(tmp_path):
    with pytest.raises(BadSettings, match="quote"):
        load_settings({"DATABASE_URL": '"sqlite:///a.db" # mine'}, tmp_path / ".env")
