"""The marks that keep a forgotten member from a second try."""

import sqlalchemy as sa
from alembic import op

revision = "6"
down_revision = "5"


def upgrade() -> None:
    op.create_table(
        "spent_tries",
        sa.Column("guild_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("occasion", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("mark", sa.Integer(), primary_key=True, autoincrement=False),
    )
