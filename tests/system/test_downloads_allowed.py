"""A reader's open tab gets no download that the author has since taken back."""

import zipfile

from playwright.sync_api import expect

from tests.made_up import survey
from tests.system.steps import choose, copied, go_to, saved, settle, upload


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def assert_refused(page, button):
    downloads = []
    page.on("download", lambda download: downloads.append(download))
    button.click()
    expect(page.get_by_test_id("stDownloadButton").filter(has=button)).to_contain_text(
        "Failed to generate"
    )
    settle(page)
    assert not downloads


def test_a_download_asks_again_when_it_is_pressed(visit, server):
    author = visit(f"{server}/Data")
    settle(author)
    upload(author, "hiring.csv", survey().to_csv(index=False).encode())
    go_to(author, "Study")
    choose(author, "Keep and share")
    allow = author.get_by_text("Readers can download their copy")
    allow.click()
    settle(author)
    press(author, "Share a live link")
    reader = visit(copied(author, "The link for readers"))
    ratings = reader.get_by_role("button", name="The ratings with a README")
    report = reader.get_by_role("button", name="A report to share")
    expect(ratings).to_be_visible()
    settle(reader)
    with zipfile.ZipFile(saved(reader, ratings)) as bundle:
        table = bundle.read(next(n for n in bundle.namelist() if n.endswith("ratings.csv")))
    assert table.count(b"\n") == 181 and b"gender" not in table and b"id1" not in table

    allow.click()
    settle(author)
    assert_refused(reader, ratings)
    assert b"Doctorate" not in saved(reader, report).read_bytes()
    reader.get_by_role("button", name="Table").first.click()
    settle(reader)
    press(author, "Withdraw the link")
    assert_refused(reader, report)
    reader.get_by_role("button", name="Copy").first.click()
    expect(reader.get_by_role("dialog").get_by_role("alert")).to_contain_text("withdrawn")
    expect(reader.get_by_role("dialog").locator("button.copy")).to_have_count(0)
