"""Studies that their authors chose to keep."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "studies",
        sa.Column("key_hash", sa.String(64), primary_key=True),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("saved", sa.Date, nullable=False),
        sa.Column("link", sa.String(32), unique=True),
        sa.Column("readers_download", sa.Boolean, nullable=False),
        sa.Column("readers_see_comments", sa.Boolean, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
