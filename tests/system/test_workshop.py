from playwright.sync_api import expect

from tests.system.steps import settle

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}


def test_a_presenter_a_projector_and_a_phone(visit, server):
    console = visit(f"{server}/Workshop")
    console.get_by_role("button", name="Create the room").click()
    with console.context.expect_page() as opened:
        console.get_by_role("link", name="Open the projector view").click()
    screen = opened.value
    expect(screen.get_by_role("img", name="QR code")).to_be_visible()

    phone = visit(f"{server}/Join", **PHONE)
    phone.get_by_label("The code on the screen").fill(
        screen.locator(".st-key-room-code").inner_text()
    )
    phone.get_by_role("button", name="Join").click()
    phone.get_by_role("button", name="Start").click()
    five = phone.get_by_role("button", name="5", exact=True)
    five.hover()
    box = five.bounding_box()
    five.click()
    assert min(box["width"], box["height"]) >= 44
    phone.wait_for_timeout(200)
    phone.mouse.click(box["x"] + 20, box["y"] + 20)  # the second half of a slow double tap
    settle(phone)
    phone.reload()
    expect(phone.get_by_text("Question 2 of 7")).to_be_visible()

    expect(screen.get_by_test_id("stMetricValue")).to_have_text(["1", "0", "1"])
    expect(screen.locator(".chart")).to_have_count(0)
    console.reload()
    console.get_by_role("button", name="Reveal the results").click()
    expect(screen.get_by_role("heading", name="This room: 1 person")).to_be_visible()
