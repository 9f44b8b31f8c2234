"""A SQLite file: one thread that writes, one that reads, and a connection for longer transactions."""

import asyncio
import logging
import sqlite3
import tempfile
from collections import deque
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, CursorResult, Executable, NullPool, Row, create_engine, event
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from bot.storage.lanes import Lane, Params, Write, commit_together, fetch
from bot.storage.upgrade import CannotUpgrade, is_current, upgrade

log = logging.getLogger(__name__)


BUSY_SECONDS = 5.0
"""How long a write waits for another process to let go of the file."""
QUEUE_SECONDS = 20.0
"""How long a write waits behind this process's other writes."""


def copy_file(source: Path, target: Path) -> None:
    """Write a consistent, self-contained copy of a database that may be in use, for its owner's eyes only."""
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        partial = Path(folder, target.name)
        partial.touch(mode=0o600)
        with closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=rw", uri=True)) as connection:
            connection.execute("VACUUM INTO ?", [str(partial)])
        partial.replace(target)


@contextmanager
def claim(file: Path, shard: int) -> Iterator[bool]:
    """Try to be the only process serving a shard from this file, and say whether that worked."""
    file.parent.mkdir(parents=True, exist_ok=True)
    # A lock on an empty database works on every system, and ends with the process however that ends.
    with closing(sqlite3.connect(f"{file.resolve()}-shard{shard}", timeout=0)) as lock:
        try:
            lock.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
        yield lock.in_transaction


class SQLite:
    """The SQLite side of `Database`."""

    def __init__(self, url: URL) -> None:
        # Reads beside writes need WAL, which needs a file, so ":memory:" is a file that is thrown away.
        self._scratch = tempfile.TemporaryDirectory() if url.database == ":memory:" else None
        self._path = Path(self._scratch.name, "scratch.db") if self._scratch else Path(url.database or "")
        url = url.set(database=str(self._path))
        options: dict[str, Any] = {
            "isolation_level": "AUTOCOMMIT",
            "hide_parameters": True,
            "connect_args": {"timeout": BUSY_SECONDS, "check_same_thread": False},
        }
        self._engine = create_engine(url.set(drivername="sqlite"), poolclass=NullPool, **options)
        self._transactions = create_async_engine(url, pool_size=1, **options)
        for engine in (self._engine, self._transactions.sync_engine):
            event.listen(engine, "connect", self._configure)
        self._writer, self._reader = Lane(self._engine.connect), Lane(self._engine.connect)
        self._turn = asyncio.Lock()
        self._waiting: deque[Write] = deque()

    def _configure(self, connection: DBAPIConnection, _record: object) -> None:
        durability = "OFF" if self._scratch else "FULL"
        with closing(connection.cursor()) as cursor:
            for pragma in (f"synchronous={durability}", "foreign_keys=ON", "secure_delete=ON"):
                cursor.execute(f"PRAGMA {pragma}")

    async def open(self) -> None:
        """Create the file if need be, and migrate it."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        if not self._path.exists():
            # It holds the keys to the sealed dice.
            self._path.touch(mode=0o600)
        await self._writer.run(self._prepare)

    def _prepare(self, connection: Connection) -> None:
        if not is_current(connection):
            self._migrate()
        connection.exec_driver_sql("PRAGMA journal_mode=WAL").all()

    def _migrate(self) -> None:
        with self._engine.connect() as connection, connection.begin():
            # SQLite alters a table by dropping it, which would cascade to its children's rows.
            connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            upgrade(connection, self._keep_copy)
            if orphan := connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise CannotUpgrade(f"The upgrade was undone: it would orphan rows of {orphan.table}.")

    def _keep_copy(self, revision: str) -> None:
        copy = self._path.with_name(f"{self._path.stem}-{revision}-{datetime.now(UTC):%Y%m%d}.db")
        copy_file(self._path, copy)
        log.info("Copied the database to %s before migrating it", copy)

    async def close(self) -> None:
        """Close every connection, which folds the write-ahead log into the file."""
        async with self._turn:
            await self._transactions.dispose()
            await self._reader.close()
            await self._writer.close()
        if self._scratch:
            self._scratch.cleanup()

    async def rows(self, statement: Executable, params: Params) -> Sequence[Row[Any]]:
        """Read on the reading thread."""
        return await self._reader.run(fetch, statement, params)

    async def _take_turn(self) -> None:
        """Queue here, in order, because SQLite's own busy handler sleeps and lets latecomers in first."""
        async with asyncio.timeout(QUEUE_SECONDS):
            await self._turn.acquire()

    async def write(self, statement: Executable, params: Params) -> CursorResult[Any]:
        """Commit one statement on the writing thread, with any others that are waiting by then."""
        write = Write(statement, params)
        self._waiting.append(write)
        try:
            await self._take_turn()
        except BaseException:
            with suppress(ValueError):
                self._waiting.remove(write)
            raise
        try:
            while write.outcome is None:
                await self._writer.run(commit_together, self._waiting)
        finally:
            self._turn.release()
        if isinstance(write.outcome, Exception):
            raise write.outcome
        return write.outcome

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[AsyncConnection]:
        """Hold the write lock from the first statement, so that nothing read can go stale."""
        await self._take_turn()
        try:
            async with self._transactions.begin() as connection:
                await connection.exec_driver_sql("BEGIN IMMEDIATE")
                yield connection
        finally:
            self._turn.release()
