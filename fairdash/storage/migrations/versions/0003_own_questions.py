"""Answers of any length and in rounds; a room's pace; people who were taken out."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"
_COPIED = "room, number, step, activity, item, answer, comment, shown"


def upgrade() -> None:
    for name, default in (("asking", "-1"), ("round", "1"), ("changes", "0")):
        op.add_column("rooms", sa.Column(name, sa.Integer, nullable=False, server_default=default))
    # Altered in place: a copy of `people` would delete every answer along with the original.
    op.add_column(
        "people", sa.Column("removed", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.drop_column("people", "given")  # It repeated what `answers` holds.
    op.create_table(
        "answers_in_rounds",
        sa.Column("room", sa.String(8), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("step", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("round", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("activity", sa.String(16), nullable=False),
        sa.Column("item", sa.Text, nullable=False),
        sa.Column("answer", sa.Text, nullable=False),
        sa.Column("comment", sa.Text, nullable=False),
        sa.Column("shown", sa.Boolean, nullable=False),
        sa.ForeignKeyConstraint(
            ["room", "number"], ["people.room", "people.number"], ondelete="CASCADE"
        ),
    )
    op.execute(f"INSERT INTO answers_in_rounds (round, {_COPIED}) SELECT 1, {_COPIED} FROM answers")
    op.drop_table("answers")
    op.rename_table("answers_in_rounds", "answers")
