"""Add what a character needs to grow, die and be reviewed, and the names that cannot be taken up again."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    """Apply the change."""
    op.add_column("characters", sa.Column("status", sa.Text(), nullable=False, server_default="active"))
    op.add_column("characters", sa.Column("died_in", sa.BigInteger()))
    for name in ("granted", "hold", "staff_note", "approved_name", "approved_sheet"):
        op.add_column("characters", sa.Column(name, sa.Text()))
    op.execute("UPDATE characters SET approved_name = name, approved_sheet = sheet WHERE approved")
    op.create_table(
        "former_names",
        sa.Column("guild_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("user_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("folded", sa.Text(), primary_key=True),
    )
