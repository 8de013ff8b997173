import asyncio
import logging

import pytest

from bot.metrics import Metrics
from bot.runtime import scheduler as module
from bot.runtime.agenda import Agenda
from bot.runtime.scheduler import NotYet, Scheduler
from bot.runtime.tasks import BackgroundTasks
from bot.services import now
from data.errors import StoreError
from tests.support.world import eventually


@pytest.fixture
def scheduler(monkeypatch):
    monkeypatch.setattr(module, "RETRY_SECONDS", (0.01, 0.02))
    scheduler = Scheduler(BackgroundTasks(Metrics(), (StoreError,)), now, lambda guild_id: 0)
    yield scheduler
    scheduler.close()


async def idle(scheduler):
    await eventually(lambda: not scheduler._jobs)


async def test_setting_a_key_replaces_its_timer_and_cancelling_drops_it(scheduler):
    done = []

    async def note(what):
        done.append(what)

    scheduler.after("a", 0.001, lambda: note("replaced"))
    scheduler.after("a", 0.02, lambda: note("kept"))
    scheduler.after("b", 0.001, lambda: note("cancelled"))
    scheduler.cancel("b")
    await idle(scheduler)
    assert done == ["kept"]


async def test_work_that_is_asked_for_while_it_runs_runs_once_more_afterwards(scheduler):
    steps, go_on = [], asyncio.Event()

    async def work():
        steps.append("begun")
        await go_on.wait()
        steps.append("ended")

    scheduler.after("a", 0, work)
    await eventually(lambda: steps)
    for _ in range(3):
        scheduler.after("a", 0, work)
    go_on.set()
    await idle(scheduler)
    assert steps == ["begun", "ended"] * 2


@pytest.mark.parametrize(
    ("error", "levels"),
    [(NotYet, []), (StoreError, [logging.WARNING]), (KeyError, [logging.ERROR])],
)
async def test_work_that_raises_is_reported_and_tried_again(scheduler, caplog, error, levels):
    failures = []

    async def work():
        failures.append(scheduler.failures("a"))
        if len(failures) < 4:
            raise error

    scheduler.after("a", 0, work)
    await idle(scheduler)
    assert failures == ([0, 1, 2, 3] if levels else [0] * 4)
    assert [record.levelno for record in caplog.records] == levels * 3


async def test_an_agenda_wakes_each_at_its_time_and_one_failure_holds_up_no_other(scheduler):
    woken = []

    async def advance(id):
        woken.append(id)
        if woken == [1]:
            raise StoreError
        return now() + 5 if id == 2 and woken.count(2) == 1 else None

    agenda = Agenda(scheduler, advance)
    agenda.wake(1)
    agenda.wake(2)
    agenda.wake(2, now() + 3_600_000)  # the sooner one holds
    await idle(scheduler)
    assert (woken[:2], sorted(woken)) == ([1, 2], [1, 1, 2, 2])


async def test_a_try_that_fails_before_its_time_does_not_lengthen_the_pause(scheduler):
    async def work():
        pass

    for _ in range(5):
        scheduler.retry("a", work)
    assert scheduler.failures("a") == 1
