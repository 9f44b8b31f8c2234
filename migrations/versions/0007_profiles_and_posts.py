"""Add portraits, biographies, posts, and the character that each member plays in each channel."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def _key(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger(), primary_key=True, autoincrement=False)


def _number(name: str, *, index: bool = False) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger(), nullable=False, index=index)


def _text(name: str) -> sa.Column[str]:
    return sa.Column(name, sa.Text(), nullable=False)


def _part_of(table: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{table}.id", ondelete="CASCADE")


def upgrade() -> None:
    """Apply the change."""
    op.create_table(
        "channel_characters",
        _key("guild_id"),
        _key("user_id"),
        _key("channel_id"),
        sa.Column("character_id", sa.BigInteger(), _part_of("characters"), nullable=False, index=True),
    )
    op.create_table(
        "biographies",
        sa.Column("character_id", sa.BigInteger(), _part_of("characters"), primary_key=True),
        _number("guild_id"),
        _number("user_id", index=True),
        _text("text"),
    )
    op.create_table(
        "portraits",
        _key("id"),
        _number("guild_id", index=True),
        _number("user_id", index=True),
        sa.Column("character_id", sa.BigInteger(), _part_of("characters"), index=True),
        _text("npc"),
        sa.Column("image", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "posts",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("fight_id", sa.BigInteger(), _part_of("fights"), nullable=False, index=True),
        _number("after_seq"),
        _number("user_id", index=True),
        _text("username"),
        _text("speaker"),
        _number("named_by", index=True),
        _text("text"),
        _text("rolls"),
        _number("size"),
    )
