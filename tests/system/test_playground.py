from playwright.sync_api import expect

from tests.system.steps import choose, click_point, settle


def student(page, name):
    return page.locator("li.row", has_text=name)


def middle(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def expect_distance(page, pairs):
    expect(page.get_by_test_id("stMain")).to_contain_text(f"{pairs} of 28")


def test_keyboard_moves_keep_the_focus_and_survive_a_reload(visit, server):
    page = visit(f"{server}/Playground")
    student(page, "Emery").focus()
    for _ in range(3):
        page.keyboard.press("ArrowUp")
    expect_distance(page, 3)
    page.keyboard.press("ArrowUp")
    expect_distance(page, 4)
    settle(page)
    page.reload()
    expect(page.locator("li.row").first).to_contain_text("Emery")


def test_mouse_drag_and_buttons(show):
    page = show("Playground")
    student(page, "Jordan").drag_to(student(page, "Blake"))
    expect_distance(page, 6)
    page.get_by_role("button", name="Move Jordan down").click()
    expect_distance(page, 5)


def test_touch_drag_on_a_phone(visit, server):
    page = visit(f"{server}/Playground", viewport={"width": 390, "height": 844}, has_touch=True)
    settle(page)
    end = middle(student(page, "Casey").locator(".grip"))
    start = middle(student(page, "Avery").locator(".grip"))
    device = page.context.new_cdp_session(page)
    for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect_distance(page, 2)


def test_clicking_the_map_loads_that_ordering(show):
    page = show("Playground")
    settle(page)
    click_point(page, 69)
    expect_distance(page, 16)
    expect(page.locator("li.row").first).to_contain_text("Emery")
    page.get_by_role("button", name="Undo").click()
    expect_distance(page, 0)


def test_a_phone_shows_students_at_once_and_the_readouts_while_they_move(visit, server):
    page = visit(f"{server}/Playground", viewport={"width": 390, "height": 664})
    expect(student(page, "Blake")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Undo").evaluate("e => e.scrollIntoView({block: 'end'})")
    page.get_by_role("button", name="Move Jordan up").click()
    for readout in ("About 56% would call this fair", "1 of 28"):
        expect(page.get_by_text(readout)).to_be_in_viewport(ratio=1)


def test_an_edit_outlasts_a_move_and_another_tab(show):
    page = show("Playground?tab=edit")
    settle(page)
    grid = page.locator(".dvn-scroller")
    grid.click(position={"x": grid.bounding_box()["width"] * 0.55, "y": 52})
    page.keyboard.press("Enter")
    page.locator(".gdg-input").fill("50")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Discard")).to_be_enabled()
    page.get_by_role("button", name="Move Jordan up").click()
    expect_distance(page, 1)
    choose(page, "Why")
    expect(page.get_by_text("not applied yet")).to_be_visible()
    choose(page, "Students")
    page.get_by_role("button", name="Apply changes").click()
    expect_distance(page, 8)
