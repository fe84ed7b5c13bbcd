import pytest

from tests.report.browser import CHROMIUM, chromium, opened
from tests.report.samples import NASTY

pytest.importorskip("playwright")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")

PLOTS = {"reduction": 8, "sites": 8, "experiment": 5}


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module", params=PLOTS)
def shown(browser, request):
    """The report of each kind in turn."""
    with opened(browser, request.getfixturevalue(request.param)) as (tab, events):
        yield request.param, tab, events


def test_every_plot_is_drawn_with_no_error_and_no_request(shown):
    kind, tab, events = shown
    drawn = tab.locator(".figure").evaluate_all(
        "plots => plots.map(plot => !!plot.querySelector('.cartesianlayer .point, .hm image'))"
    )
    assert drawn == [True] * PLOTS[kind]
    assert events == []


def test_names_stay_text_in_plots_and_tables(shown):
    _, tab, _ = shown
    assert NASTY[1] in tab.locator(".ytick text").all_text_contents()
    assert NASTY[0] in tab.locator(".legendtext").all_text_contents()
    assert NASTY[1] in tab.locator("th, td").all_text_contents()
    assert tab.locator("main svg a, main b, main br").count() == 0


def test_the_pointer_is_told_a_name_as_text(shown):
    kind, tab, _ = shown
    plot = tab.locator("#time" if kind == "experiment" else "#classes")
    for point in plot.locator(".point").all():
        point.hover(force=True)
        tab.wait_for_timeout(100)  # plotly answers the pointer at most every 50 ms
        if NASTY[1] in plot.locator(".hovertext .line").all_text_contents():
            return
    pytest.fail("no point told its name")


def test_a_plot_can_be_saved_but_not_uploaded(shown):
    _, tab, events = shown
    plot = tab.locator("section:has(> .figure)").first
    _reset, save = plot.locator(".modebar-btn").all()
    with tab.expect_download() as download:
        save.dispatch_event("click")
    assert download.value.suggested_filename == f"{plot.get_attribute('id')}.png"
    assert events == []


def test_the_page_and_its_plots_shrink_to_a_phone(shown):
    _, tab, events = shown
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.wait_for_function("() => document.documentElement.scrollWidth == 360")
    assert tab.locator(".main-svg").first.bounding_box()["width"] < 360
    assert events == []
