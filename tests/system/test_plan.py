import re

from playwright.sync_api import expect


def test_a_simulation_can_be_stopped_and_shows_what_it_has(show):
    page = show("Plan?view=fitted&most=600&runs=1000")
    page.get_by_role("button", name="Simulate", exact=True).click()
    expect(page.get_by_text(re.compile(r"[1-9]\d* of 1000"))).to_be_visible()
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
    expect(page.get_by_role("button", name="Carry on")).to_be_visible()
    expect(page.get_by_text("studies of each size", exact=False).last).to_be_visible()
    expect(page.locator(".errorbar")).to_have_count(6)
