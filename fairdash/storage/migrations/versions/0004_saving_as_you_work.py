"""An author's version of each study, apart from the one that is published to readers."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "saved_studies",
        sa.Column("key_hash", sa.String(64), primary_key=True),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("published", sa.Integer),
        sa.Column("saved", sa.Date, nullable=False),
        sa.Column("opened", sa.Date, nullable=False),
        sa.Column("is_temporary", sa.Boolean, nullable=False),
        sa.Column("room", sa.String(64), sa.ForeignKey("rooms.key_hash", ondelete="CASCADE")),
        sa.Column("link", sa.String(32), unique=True),
        sa.Column("readers_download", sa.Boolean, nullable=False),
        sa.Column("readers_see_comments", sa.Boolean, nullable=False),
    )
    op.create_table(
        "study_parts",
        sa.Column(
            "study",
            sa.String(64),
            sa.ForeignKey("saved_studies.key_hash", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("is_published", sa.Boolean, primary_key=True),
        sa.Column("name", sa.String(8), primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    copied = "key_hash, version, saved, link, readers_download, readers_see_comments"
    op.execute(
        f"INSERT INTO saved_studies (published, opened, is_temporary, {copied}) "
        f"SELECT CASE WHEN link IS NOT NULL THEN version END, saved, false, {copied} FROM studies"
    )
    insert = "INSERT INTO study_parts (study, is_published, name, content)"
    op.execute(f"{insert} SELECT key_hash, false, 'file', content FROM studies")
    op.execute(
        f"{insert} SELECT key_hash, true, 'file', content FROM studies WHERE link IS NOT NULL"
    )
    op.drop_table("studies")
