"""What the Copy buttons put on the clipboard."""

import pandas as pd
from playwright.sync_api import expect

from tests.system.steps import saved, settle, unfold

READ = """async (type) => {
  const [item] = await navigator.clipboard.read();
  return (await item.getType(type)).text();
}"""


def copy(page, label):
    page.locator(f'button[data-label="{label}"]').click()
    expect(page.locator(f'button[data-label="{label}"]')).to_have_text("Copied")
    return page.evaluate(READ, "text/plain")


def test_a_table_and_a_script_reach_the_clipboard(show):
    page = show("Comparisons?view=wilcoxon")
    page.context.grant_permissions(["clipboard-read"])
    page.get_by_role("button", name="Table").first.click()
    settle(page)
    table = pd.read_csv(saved(page, page.get_by_role("button", name="CSV").first))
    expect(page.locator("button.copy")).to_have_count(0)  # Nothing is made until it is asked for.
    page.get_by_role("button", name="Copy").first.click()
    heading, *rows, _, source = copy(page, "Copy for Word").splitlines()
    means = [row.split("\t")[heading.split("\t").index("Mean")] for row in rows]
    assert means == [f"{mean:.3f}" for mean in table["mean"]]
    assert source.startswith("Simulated")
    assert page.evaluate(READ, "text/html").count("<tr>") == len(table) + 1
    assert copy(page, "Copy as LaTeX").count("\\\\\n") == len(table) + 1

    page.keyboard.press("Escape")
    unfold(page, "A methods paragraph")
    assert (
        copy(page, "Copy the R script").strip() == page.locator("pre").last.text_content().strip()
    )
