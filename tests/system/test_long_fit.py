from playwright.sync_api import expect

from benchmarks.studies import vignettes
from tests.system.steps import pick_more, upload


def test_a_long_fit_can_be_stopped_and_gives_way_to_another(visit, server):
    page = visit(f"{server}/Data")
    frame = vignettes(0, 2000, 100, response_sd=1, item_sd=1, effect=2)
    upload(page, "large.csv", frame.to_csv(index=False).encode())
    page.get_by_test_id("stSidebar").get_by_role("link", name="Comparisons").click()
    job = page.locator(".st-key-job")
    expect(job).to_contain_text("s so far")
    job.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("button", name="Start again")).to_be_visible()
    pick_more(page, "Model", "Intercepts only")
    expect(page.get_by_text("“human” is rated above “algorithm”")).to_be_visible()
