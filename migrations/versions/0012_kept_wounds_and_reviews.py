"""Remember which fight a character's wounds were kept from, and whether its owner has heard from staff."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    """Apply the change."""
    op.add_column("characters", sa.Column("wounds_from", sa.BigInteger()))
    op.add_column(
        "characters", sa.Column("review_unread", sa.Boolean(), nullable=False, server_default=sa.false())
    )
