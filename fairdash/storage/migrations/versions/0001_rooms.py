"""Rooms, their people and their answers."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "rooms",
        sa.Column("code", sa.String(8), primary_key=True),
        sa.Column("link_pass", sa.String(32), nullable=False),
        sa.Column("key_hash", sa.String(64), nullable=False, unique=True),
        sa.Column("screen_hash", sa.String(64), nullable=False, unique=True),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("programme", sa.JSON, nullable=False),
        sa.Column("is_open", sa.Boolean, nullable=False),
        sa.Column("revealed", sa.Boolean, nullable=False),
        sa.Column("joined", sa.Integer, nullable=False),
        sa.Column("created", sa.Date, nullable=False),
    )
    op.create_table(
        "people",
        sa.Column(
            "room", sa.String(8), sa.ForeignKey("rooms.code", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("token_hash", sa.String(64), nullable=False, unique=True),
        sa.Column("seed", sa.Integer, nullable=False),
        sa.Column("given", sa.Text, nullable=False),
    )
    op.create_table(
        "answers",
        sa.Column("room", sa.String(8), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("step", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("activity", sa.String(16), nullable=False),
        sa.Column("item", sa.Text, nullable=False),
        sa.Column("answer", sa.String(1), nullable=False),
        sa.Column("comment", sa.Text, nullable=False),
        sa.Column("shown", sa.Boolean, nullable=False),
        sa.ForeignKeyConstraint(
            ["room", "number"], ["people.room", "people.number"], ondelete="CASCADE"
        ),
    )
