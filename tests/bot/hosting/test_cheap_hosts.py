"""Old Pythons and SQLites, plain processors, and users with no home."""

import os
import platform
import shutil
import subprocess
import sys

import pytest

from bot.settings import NAMES
from data.engine.sqlite import LEAST_VERSION
from tests.support.process import ROOT

MAIN = f"import runpy; runpy.run_path({str(ROOT / 'main.py')!r})"
NO_ACCOUNT = "import pwd; pwd.getpwuid = {}.__getitem__"
ODDS = ("odds", "--format", "total", "--cargo", "8", "--rolls-left", "1")


@pytest.fixture
def main(tmp_path):
    """Runs main.py with no settings and no HOME, after a line that stands in for the host."""

    def main(host, *arguments, under=(), **settings):
        left_out = (*NAMES, "HOME", "XDG_DATA_HOME", "OPENBLAS_CORETYPE")  # that names this CPU
        inherited = {name: value for name, value in os.environ.items() if name not in left_out}
        return subprocess.run(
            [*under, sys.executable, "-c", f"import sys; {host}; {MAIN}", *arguments],
            cwd=tmp_path,
            env=inherited | {"PYTHONPATH": os.pathsep.join([str(ROOT), *sys.path])} | settings,
            capture_output=True,
            text=True,
        )

    return main


@pytest.mark.parametrize(
    ("host", "told"),
    [
        ("sys.version_info, sys.version = (3, 10), '3.10.13 (main)'", "Python 3.10.13, and the"),
        ("sys.modules['msgspec'] = None", "pip install -r requirements.txt"),
    ],
)
def test_a_failed_install_is_explained_in_one_line(main, host, told):
    done = main(host)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, told in line) == (1, True)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no account file")
@pytest.mark.parametrize("arguments", [["run"], ["export"], ["backup", "copy.db"]])
def test_a_user_with_no_home_is_told_to_name_the_database(main, tmp_path, arguments):
    done = main(NO_ACCOUNT, *arguments)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, "no home folder" in line, "DATABASE_URL" in line) == (2, True, True)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no account file")
@pytest.mark.both_databases
def test_with_a_database_named_it_needs_no_home(main, database_url):
    assert "ok     database" in main(NO_ACCOUNT, "doctor", DATABASE_URL=database_url).stdout


@pytest.mark.parametrize("version", [(3, 26, 0), (3, 35, 4), (3, 35, 5)], ids=str)
async def test_too_old_a_sqlite_stops_a_start_and_fails_the_doctor(main, server, tmp_path, version):
    name = ".".join(map(str, version))
    host = f"import sqlite3 as s; s.sqlite_version_info, s.sqlite_version = {version}, '{name}'"
    report = main(host, "doctor", DATABASE_URL="sqlite:///bot.db").stdout
    if version == LEAST_VERSION:
        assert "ok     database" in report
        assert f"SQLite {name} or newer" in (ROOT / "docs" / "database.md").read_text("utf-8")
        return
    told = f"This Python has SQLite {name}, and the bot needs 3.35.5 or newer."
    assert f"FAILED database: {told}" in report
    done = main(host, "run", DATABASE_URL="sqlite:///bot.db", **server.environment)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, line.startswith(told), list(tmp_path.iterdir())) == (1, True, [])


def test_the_solver_runs_on_a_plain_virtual_processor(main):
    if platform.machine() != "x86_64" or not (qemu := shutil.which("qemu-x86_64-static")):
        pytest.skip("install qemu-user-static on x86-64 to test on a plain processor")
    done = main("pass", *ODDS, under=(qemu, "-cpu", "qemu64"))
    assert "61.88% to win" in done.stdout, done.stderr
