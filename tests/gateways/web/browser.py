"""Headless Chromium, driven by Playwright."""

import os
import shutil

from twisted.trial.unittest import SkipTest, SynchronousTestCase

WAIT_MILLISECONDS = 30_000


def missing(what):
    required = os.environ.get("XATRO_TEST_REQUIRE_TOOLS")
    return (AssertionError if required else SkipTest)(f"this test needs {what}")


class BrowserCase(SynchronousTestCase):
    """A test fails if any script of its pages throws."""

    def setUp(self):
        chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
        if chromium is None:
            raise missing("Chromium on the PATH")
        try:
            from playwright.sync_api import expect, sync_playwright
        except ImportError:
            raise missing("the playwright package") from None
        expect.set_options(timeout=WAIT_MILLISECONDS)
        self.expect = expect
        playwright = sync_playwright().start()
        self.addCleanup(playwright.stop)
        self.browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        self.addCleanup(self.browser.close)
        self.errors, self.requests = [], []

    def tearDown(self):
        self.assertEqual(self.errors, [])

    def open(self, url):
        """A page in a profile of its own."""
        page = self.browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(WAIT_MILLISECONDS)
        page.on("pageerror", self.errors.append)
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("websocket", lambda socket: self.requests.append(socket.url))
        page.goto(url)
        return page

    def shows(self, page, selector, text):
        self.expect(page.locator(selector)).to_contain_text(text)

    def is_at(self, page, cursor):
        self.expect(page.locator(".theatre")).to_have_attribute("data-cursor", str(cursor))
