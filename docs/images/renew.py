"""Renews report.png, the top of a real report: `python -m docs.images.renew`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import ateam
from tests.report.browser import chromium, opened

if __name__ == "__main__":
    with TemporaryDirectory() as folder, chromium() as browser:
        ateam.reduce("sklearn:breast_cancer", out=folder)
        with opened(browser, Path(folder), 1120) as (tab, _):
            last = tab.locator("#projection").bounding_box()
            top = {"x": 0, "y": 0, "width": 1120, "height": last["y"] + last["height"] + 14}
            tab.screenshot(path=Path(__file__).with_name("report.png"), clip=top, full_page=True)
