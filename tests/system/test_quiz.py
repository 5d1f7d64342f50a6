from playwright.sync_api import expect

from tests.system.steps import settle


def test_a_reload_on_a_phone_loses_nothing(visit, server):
    page = visit(f"{server}/Quiz?explain=text", viewport={"width": 390, "height": 844})
    page.get_by_role("button", name="Start").click()
    page.get_by_label("Your reason").fill("men & women")
    page.get_by_role("button", name="Algorithm A").click()
    expect(page.get_by_text("Question 2.")).to_be_visible()
    settle(page)
    question = page.locator(".board").text_content()
    page.reload()
    expect(page.locator(".board")).to_have_text(question)
    assert page.locator(".board").evaluate("board => board.scrollWidth <= board.clientWidth")
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Question 1.")).to_be_visible()
    settle(page)
    expect(page.get_by_label("Your reason")).to_have_value("men & women")


def test_flipping_a_label_changes_the_blame(show):
    page = show("Notions?view=playground&truth=1111111111&a=1111111111&b=1111111111")
    expect(page.get_by_text("Every notion calls it a tie").first).to_be_visible()
    page.get_by_role("button", name="Algorithm B, Black women, person 9").click()
    expect(page.get_by_role("heading", name="blame B")).to_be_visible()
