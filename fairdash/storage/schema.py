"""The tables as they are now. `migrations/` brings a stored database up to them."""

import sqlalchemy as sa

REVISION = "0004"
metadata = sa.MetaData()

rooms = sa.Table(
    "rooms",
    metadata,
    sa.Column("code", sa.String(8), primary_key=True),
    sa.Column("link_pass", sa.String(32), nullable=False),
    sa.Column("key_hash", sa.String(64), nullable=False, unique=True),
    sa.Column("screen_hash", sa.String(64), nullable=False, unique=True),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("programme", sa.JSON, nullable=False),
    sa.Column("is_open", sa.Boolean, nullable=False),
    sa.Column("revealed", sa.Boolean, nullable=False),
    sa.Column("joined", sa.Integer, nullable=False),  # The last participant's number.
    sa.Column("created", sa.Date, nullable=False),
    sa.Column("asking", sa.Integer, nullable=False, server_default="-1"),  # See `Room.asking`.
    sa.Column("round", sa.Integer, nullable=False, server_default="1"),
    # This counts the presenter's changes. Every server polls it to learn of them.
    sa.Column("changes", sa.Integer, nullable=False, server_default="0"),
)
people = sa.Table(
    "people",
    metadata,
    sa.Column("room", sa.ForeignKey("rooms.code", ondelete="CASCADE"), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("token_hash", sa.String(64), nullable=False, unique=True),
    sa.Column("seed", sa.Integer, nullable=False),
    sa.Column("removed", sa.Boolean, nullable=False, server_default=sa.false()),
)
answers = sa.Table(
    "answers",
    metadata,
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
studies = sa.Table(
    "saved_studies",
    metadata,
    sa.Column("key_hash", sa.String(64), primary_key=True),
    sa.Column("version", sa.Integer, nullable=False),  # Each save adds one.
    sa.Column("published", sa.Integer),  # The version that readers get, while it is shared.
    sa.Column("saved", sa.Date, nullable=False),
    sa.Column("opened", sa.Date, nullable=False),  # When its author last had it open.
    sa.Column("is_temporary", sa.Boolean, nullable=False),  # Until it is shared or kept.
    # A study of a room's answers is deleted with that room, until its author works on it.
    sa.Column("room", sa.ForeignKey("rooms.key_hash", ondelete="CASCADE")),
    sa.Column("link", sa.String(32), unique=True),  # It is null while the study is not shared.
    sa.Column("readers_download", sa.Boolean, nullable=False),
    sa.Column("readers_see_comments", sa.Boolean, nullable=False),
)
# Each part has a row of its own, so that saving a sentence does not write the ratings again.
study_parts = sa.Table(
    "study_parts",
    metadata,
    sa.Column(
        "study", sa.ForeignKey("saved_studies.key_hash", ondelete="CASCADE"), primary_key=True
    ),
    sa.Column("is_published", sa.Boolean, primary_key=True),
    sa.Column("name", sa.String(8), primary_key=True),  # "file" or "words"; see `kept.Content`
    sa.Column("content", sa.LargeBinary, nullable=False),
)
