import re

import pytest
from playwright.sync_api import expect

from tools.driver import PROJECTOR, Screen, app_server, chromium

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def url():
    with app_server() as address:
        yield address


@pytest.fixture(scope="module")  # while it lives, Playwright holds the event loop
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, url):
    """Opens a tab for each new visitor. A script error or an outside request fails the test."""
    contexts, faults = [], []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    def new_visitor(**options):
        options = {"viewport": PROJECTOR, "reduced_motion": "reduce", **options}
        contexts.append(browser.new_context(**options))
        contexts[-1].route(re.compile(r"^https?://(?!localhost[:/])"), refuse)
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: faults.append(error.stack))
        return Screen(page, url)

    yield new_visitor
    for context in contexts:
        faults += [page.url for page in context.pages if page.get_by_test_id("stException").count()]
        context.close()
    assert not faults


@pytest.fixture
def screen(visit):
    return visit()
