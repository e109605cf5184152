"""What every learner's page must pass in the browser."""

from axe_playwright_python.sync_playwright import Axe

PHONE = {"width": 360, "height": 640}


def barriers(page, schemes=("light", "dark")):
    """What axe-core finds on a phone, and whether the page must be scrolled sideways."""
    page.set_viewport_size(PHONE)
    found = []
    for scheme in schemes:
        page.emulate_media(color_scheme=scheme)
        # Only colours differ between the schemes.
        options = {"resultTypes": ["violations"], "preload": False} | (
            {} if scheme == schemes[0] else {"runOnly": ["color-contrast"]}
        )
        for rule in Axe().run(page, options=options).response["violations"]:
            found += [f"{scheme}: {rule['id']}: {node['html']}" for node in rule["nodes"]]
    if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
        found.append("wider than the screen")
    return found
