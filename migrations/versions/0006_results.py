"""Keep how each fight went for each player's character."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    """Apply the change. Fights that have already ended get no results, as they do not say who was staff."""
    op.create_table(
        "results",
        sa.Column("guild_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("fight_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("combatant", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False, index=True),
        sa.Column("character_id", sa.BigInteger()),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("duel", sa.Boolean(), nullable=False),
        sa.Column("result", sa.Text(), nullable=False),
    )
    op.create_index("ix_results_character", "results", ["character_id", "duel", "result"])
