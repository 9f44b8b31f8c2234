"""A pytest plug-in that moves every `App` made in a test to PostgreSQL: `-p tests.storage.on_postgres`."""

from contextlib import AsyncExitStack

import pytest

from bot.storage.database import Database
from tests.storage.conftest import scratch_postgres


@pytest.fixture(autouse=True)
async def apps_on_postgres(monkeypatch):
    """Give each SQLite file, and each database in memory, a PostgreSQL database of its own."""
    moved = {}

    class Moved(Database):
        async def open(self):
            if self.dialect == "sqlite":
                place = self if self.url.database == ":memory:" else self.url
                if place not in moved:
                    moved[place] = await scratches.enter_async_context(scratch_postgres())
                super().__init__(moved[place])
            await super().open()

    monkeypatch.setattr("bot.services.app.Database", Moved)
    async with AsyncExitStack() as scratches:
        yield
