"""Keep calls for a check, and contests, with what each member rolled."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    """Apply the change."""
    op.create_table(
        "roll_calls",
        sa.Column("id", sa.BigInteger(), primary_key=True, autoincrement=False),
        *(
            sa.Column(name, sa.BigInteger(), nullable=False)
            for name in ("guild_id", "channel_id", "user_id", "at")
        ),
        sa.Column("system", sa.Text(), nullable=False),
        sa.Column("stat", sa.Text(), nullable=False),
        sa.Column("dc", sa.Integer()),
        sa.Column("save", sa.Boolean(), nullable=False),
        sa.Column("open", sa.Boolean(), nullable=False),
        sa.Column("character", sa.Text()),
        sa.Column("opponents_stat", sa.Text()),
    )
    op.create_index("ix_roll_calls_author", "roll_calls", ["guild_id", "user_id", "at"])
    op.create_table(
        "called_rolls",
        sa.Column(
            "call_id", sa.BigInteger(), sa.ForeignKey("roll_calls.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("user_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("place", sa.BigInteger(), nullable=False),
        sa.Column("result", sa.Text()),
    )
