"""Each member's switch for Quick roll, and the mark of a contest that was closed early."""

import sqlalchemy as sa
from alembic import op

revision = "7"
down_revision = "6"


def upgrade() -> None:
    op.create_table(
        "quick_rollers",
        sa.Column("user_id", sa.BigInteger(), primary_key=True, autoincrement=False),
    )
    op.add_column(
        "all_hands",
        sa.Column("closed_early", sa.Boolean(), server_default=sa.false(), nullable=False),
    )
