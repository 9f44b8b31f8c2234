"""Keep prepared fights, and which bestiaries are shared."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def _owner() -> list[sa.Column[int]]:
    return [
        sa.Column(name, sa.BigInteger(), primary_key=True, autoincrement=False)
        for name in ("guild_id", "user_id")
    ]


def upgrade() -> None:
    """Apply the change."""
    op.create_table(
        "saved_encounters",
        *_owner(),
        sa.Column("folded", sa.Text(), primary_key=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("system", sa.Text(), nullable=False),
        sa.Column("shared", sa.Boolean(), nullable=False),
        sa.Column("contents", sa.Text(), nullable=False),
    )
    op.create_table("shared_bestiaries", *_owner(), sa.Column("system", sa.Text(), primary_key=True))
