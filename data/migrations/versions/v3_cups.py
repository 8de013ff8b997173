"""Planned tournaments."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.add_column("tournaments", sa.Column("starts_at", sa.BigInteger(), nullable=True))
    op.add_column(
        "tournaments", sa.Column("called", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
