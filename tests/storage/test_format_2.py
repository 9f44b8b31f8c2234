"""The upgrade to format 2, on each kind of database. `tests/stored` checks what the fights then hold."""

import zlib

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, create_engine, text
from sqlalchemy.ext.asyncio import create_async_engine

from bot.storage import upgrade
from bot.storage.backup import reading
from bot.storage.database import Database, parse_url
from bot.storage.journal import FORMAT, LEAST_ENTRY_BYTES
from migrations.format_2.journal import JournalConverter, unpacked
from tests.stored.archive import unpacked_into

JOURNAL = "SELECT * FROM journal ORDER BY fight_id, seq"
CONVERTED = (
    JOURNAL,
    *(f"SELECT * FROM {table} ORDER BY id" for table in ("requests", "challenges")),
    # Later migrations add columns to this one.
    "SELECT id, name, system, sheet, chosen, approved, wounds FROM characters ORDER BY id",
)


def migrate(connection, revision):
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(upgrade.SCRIPTS))
    command.upgrade(config, revision)


def fill(connection, file):
    """Give a database the released version's rows, and every migration before the one to format 2."""
    migrate(connection, "0001")
    source, tables = create_engine(f"sqlite:///{file}"), MetaData()
    with source.connect() as old:
        tables.reflect(old, only=lambda name, _: name != "alembic_version")
        for table in tables.sorted_tables:
            if rows := [row._asdict() for row in old.execute(table.select())]:
                connection.execute(table.insert(), rows)
    source.dispose()
    migrate(connection, "0004")


async def change(url, work, *arguments):
    engine = create_async_engine(parse_url(url))
    async with engine.begin() as connection:
        await connection.run_sync(work, *arguments)
    await engine.dispose()


async def execute(url, *statements):
    await change(url, lambda connection: [connection.execute(text(each)) for each in statements])


async def read(url, query):
    async with reading(parse_url(url)) as connection:
        return (await connection.execute(text(query))).all()


async def upgraded(url):
    async with Database(url):
        return [await read(url, query) for query in CONVERTED]


@pytest.fixture
def released(tmp_path):
    (tmp_path / "released").mkdir()
    return unpacked_into(tmp_path / "released")


@pytest.fixture
async def url(database_url, released):
    await change(database_url, fill, released)
    return database_url


async def test_an_interrupted_upgrade_changes_nothing_and_the_next_start_does_it_whole(
    url, released, monkeypatch
):
    before, convert = [await read(url, query) for query in CONVERTED], JournalConverter.convert

    def stop_at_the_last_row(converter, row):
        if row[:2] == before[0][-1][:2]:
            raise MemoryError
        return convert(converter, row)

    with monkeypatch.context() as patched:
        patched.setattr(JournalConverter, "convert", stop_at_the_last_row)
        with pytest.raises(MemoryError):
            await upgraded(url)
    assert [await read(url, query) for query in CONVERTED] == before
    after = await upgraded(url)
    assert {row.format for row in after[0]} == {FORMAT}
    expected = await upgraded(f"sqlite:///{released}")
    assert after == expected


async def test_a_fight_that_is_read_in_several_batches_converts_alike(url, released):
    # A megabyte fills a batch, and zlib ignores whatever follows the end of its data.
    def pad(connection):
        rows = connection.execute(text("SELECT fight_id, seq, entry FROM journal WHERE seq = 3")).all()
        padded = [row._asdict() | {"entry": row.entry + bytes(1_000_000)} for row in rows[:5]]
        connection.execute(
            text("UPDATE journal SET entry = :entry WHERE fight_id = :fight_id AND seq = :seq"), padded
        )

    await change(url, pad)
    assert await upgraded(url) == await upgraded(f"sqlite:///{released}")


async def test_damaged_rows_stay_as_they_are_and_the_rest_are_converted(url):
    await execute(
        url,
        "UPDATE journal SET entry = substr(entry, 1, 9), state = substr(state, 1, 9) WHERE seq IN (1, 3)",
        "UPDATE requests SET command = substr(command, 1, 3)",
        "UPDATE challenges SET terms = '[1]'",
        "UPDATE characters SET wounds = '{'",
    )
    before = [await read(url, query) for query in CONVERTED]
    after = await upgraded(url)
    assert after[1:] == before[1:]
    for old, new in zip(before[0], after[0], strict=True):
        if old.seq in (1, 3):
            assert (new.entry, new.state) == (old.entry, old.state)
        elif entry := unpacked(old.entry):
            assert [each["text"][0] for each in unpacked(new.entry)["events"]] == ["message"] * len(
                entry["events"]
            )


async def test_sizes_are_counted_again_from_where_they_were_first_recorded(url):
    await execute(
        url,
        "UPDATE journal SET log_bytes = 300 * (seq - 2) WHERE seq > 2",
        "UPDATE fights SET ended_bytes = 1 WHERE open_in IS NULL",
    )
    totals, states = {}, {}
    for row in (await upgraded(url))[0]:
        size = len(zlib.decompress(row.entry)) if unpacked(row.entry) else 0
        totals[row.fight_id] = totals.get(row.fight_id, 0) + (row.seq > 2) * max(size, LEAST_ENTRY_BYTES)
        states[row.fight_id] = row.state
        assert row.log_bytes == totals[row.fight_id]
    ended = await read(url, "SELECT id, ended_bytes FROM fights WHERE open_in IS NULL")
    assert ended
    assert ended == [(key, totals[key] + len(zlib.decompress(states[key]))) for key, _ in ended]
