"""What the tests in Chromium do on the team's pages."""

from playwright.sync_api import expect

expect.set_options(timeout=30_000)


def row(page, word):
    return page.locator(".column tr").filter(has=page.get_by_role("link", name=word, exact=True))


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def all_sent(page):
    """The redrawing that a save asks for takes a turn of its own."""
    page.evaluate("""async () => {
      const { src } = document.querySelector("script[src$='entries/keyboard.js']");
      const { allSent } = await import(new URL("saving.js", src));
      await allSent();
      await allSent();
    }""")
