"""Keep what characters hold, their daily uses, what each fight has spent, and which gifts have been made."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def _key(name: str, *belongs: sa.ForeignKey) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger(), *belongs, primary_key=True, autoincrement=False)


def _number(name: str, *, index: bool = False) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger(), nullable=False, index=index)


def upgrade() -> None:
    """Apply the change."""
    op.create_table(
        "possessions",
        _key("character_id", sa.ForeignKey("characters.id", ondelete="CASCADE")),
        sa.Column("key", sa.Text(), primary_key=True),
        _number("guild_id"),
        _number("user_id", index=True),
        sa.Column("name", sa.Text(), nullable=False),
        _number("amount"),
    )
    op.create_table(
        "daily_uses",
        _key("character_id"),
        _number("guild_id"),
        _number("user_id", index=True),
        sa.Column("folded", sa.Text(), nullable=False),
        _number("day"),
        sa.Column("spent", sa.Text(), nullable=False),
    )
    op.create_table(
        "fight_spending",
        _key("fight_id", sa.ForeignKey("fights.id", ondelete="CASCADE")),
        _key("character_id", sa.ForeignKey("characters.id", ondelete="CASCADE")),
        sa.Column("spent", sa.Text(), nullable=False),
    )
    op.create_index("ix_fight_spending_character", "fight_spending", ["character_id"])
    op.create_table("receipts", _key("guild_id"), _key("once"), sa.Column("expires", sa.BigInteger()))
