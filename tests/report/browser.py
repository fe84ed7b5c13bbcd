"""Opening a report in the system's Chromium, which is kept off the network."""

import os
import shutil
from contextlib import contextmanager

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=CHROMIUM,
            args=[
                "--disable-background-networking",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--no-proxy-server",
            ],
            chromium_sandbox=not (os.name == "posix" and os.geteuid() == 0),  # root can have none
        )


@contextmanager
def opened(browser, folder, width=1280):
    """The page, and a list that gets each console message, error, dialog and request."""
    address, events = (folder / "report.html").resolve().as_uri(), []
    with browser.new_page(viewport={"width": width, "height": 900}, offline=True) as tab:
        for kind in ("console", "pageerror", "dialog"):
            tab.on(kind, lambda event: events.append(str(event)))
        own = (address, "data:", "blob:")
        tab.on("request", lambda asked: asked.url.startswith(own) or events.append(asked.url))
        tab.goto(address, timeout=120_000)
        tab.wait_for_function("() => [...document.querySelectorAll('.figure')].every(p => p.emit)")
        yield tab, events
