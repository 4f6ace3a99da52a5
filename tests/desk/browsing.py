"""What a marker does in the browser."""

from playwright.sync_api import expect

expect.set_options(timeout=60_000)


def keys(page, *presses):
    """A list is typed as text."""
    for press in presses:
        page.keyboard.type(press[0]) if isinstance(press, list) else page.keyboard.press(press)


def leave(page, *presses, to):
    with page.expect_navigation():
        keys(page, *presses)
    expect(page.locator("h1")).to_have_text(to)


def total_is(page, points):
    expect(page.locator("#total")).to_have_text(f"{points} / 100")
