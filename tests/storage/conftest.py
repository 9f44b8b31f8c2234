"""Fresh databases: SQLite always, and PostgreSQL too when TEST_POSTGRES_URL names a server."""

import os
import uuid
from contextlib import asynccontextmanager

import pytest
from sqlalchemy.ext.asyncio import create_async_engine

from bot.storage.database import Database, parse_url

BACKENDS = ["sqlite", "postgresql"] if os.environ.get("TEST_POSTGRES_URL") else ["sqlite"]


@asynccontextmanager
async def scratch_postgres():
    """Yield the URL of a new, empty database on the test server, and drop it afterwards."""
    server, name = parse_url(os.environ["TEST_POSTGRES_URL"]), f"test_{uuid.uuid4().hex}"
    engine = create_async_engine(server, isolation_level="AUTOCOMMIT")
    async with engine.connect() as connection:
        await connection.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield server.set(database=name).render_as_string(hide_password=False)
        finally:
            await connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    await engine.dispose()


@pytest.fixture(params=BACKENDS)
async def database_url(request, tmp_path):
    """The URL of a database that nothing has opened yet."""
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path}/roundkeeper.db"
    else:
        async with scratch_postgres() as url:
            yield url


@pytest.fixture
async def database(database_url):
    """An open, migrated, empty database."""
    database = Database(database_url)
    await database.open()
    yield database
    await database.close()
