"""What a reader does on the pages."""

from playwright.sync_api import expect


def settle(page):
    expect(page.get_by_test_id("stMain").locator("p:visible").first).to_be_visible()
    page.wait_for_timeout(300)
    expect(page.locator('[data-test-script-state="notRunning"]')).to_be_attached()


def go_to(page, name):
    page.get_by_test_id("stSidebar").get_by_role("link", name=name).click()
    expect(page).to_have_title(f"{name} · fairdash")
    settle(page)


def upload(page, name, content):
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    page.locator("input[type=file]").first.set_input_files(file)
    expect(page.get_by_role("link", name="See the heatmap").first).to_be_visible()
    expect(page.get_by_test_id("stSidebar")).to_contain_text("Observed")


def choose(page, option):
    page.get_by_role("radio", name=option).click()
    settle(page)


def click_point(page, index):
    points = page.locator(".chart").first.locator(".scatterlayer .point, .cells text")
    points.nth(index).scroll_into_view_if_needed()
    box = points.nth(index).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.locator(".hovertext")).to_be_visible()
    page.mouse.down()
    page.mouse.up()


def saved(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path()
