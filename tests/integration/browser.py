"""A test case with Chromium on the console of a private Hamlet server."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

from prefix_proxy import PrefixProxy

CHECKOUT = Path(__file__).resolve().parents[2]
SAMPLE = CHECKOUT / "docs/sample"
HAM = (SAMPLE / "unseen-ham.eml").read_text()
SPAM = (SAMPLE / "unseen-spam.eml").read_text()
TIMEOUT_SECONDS = 30
FLAGS = ("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
         " --disable-component-update --disable-sync --window-size=1280,1000")


def start_chromium(*extra_flags: str) -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in (*FLAGS.split(), *extra_flags):
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root without it.
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class BrowserTest(unittest.TestCase):
    """A test fails if the browser logs anything, such as a Content-Security-Policy violation.
    Exempt are replies with a status in `expected_statuses`, and failed connections if
    `has_outage` is set."""

    browser: webdriver.Chrome

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = start_chromium()
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self) -> None:
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.expected_statuses: list[int] = []
        self.has_outage = False

    def tearDown(self) -> None:
        self.browser.get("about:blank")
        logged = [entry["message"] for entry in self.browser.get_log("browser")]
        expected = [f"responded with a status of {status}" for status in self.expected_statuses]
        expected += ["net::ERR_"] if self.has_outage else []
        self.assertEqual([line for line in logged if not any(e in line for e in expected)], [])

    def start_server(self, trained: bool = True, **settings: str) -> None:
        """`settings` are HAMLET_* variables."""
        log = self.directory / "log"
        command = [CHECKOUT / "build/hamlet", "serve", "--listen", "127.0.0.1:0"]
        with log.open("w") as errors:
            self.server = subprocess.Popen([*command, "--db", self.directory / "hamlet.db"],
                                           env=settings, stderr=errors)
        self.addCleanup(self.server.wait)
        self.addCleanup(self.server.terminate)
        match = self.wait_until(lambda: re.search(r"address=(\S+)\s", log.read_text()),
                                "the server")
        self.url = f"http://{match[1]}/"
        self.token = settings.get("HAMLET_TOKEN", "")
        for label in ("ham", "spam") if trained else ():
            self.call_api(f"v1/train/{label}", (SAMPLE / f"{label}.mbox").read_bytes())

    def start_proxy(self) -> PrefixProxy:
        proxy = PrefixProxy(self.url)
        self.addCleanup(proxy.stop)
        return proxy

    def call_api(self, path: str, body: bytes | None = None, method: str | None = None) -> Any:
        headers = {"Authorization": f"Bearer {self.token}"}
        request = urllib.request.Request(self.url + path, body, headers, method=method)
        with urllib.request.urlopen(request) as reply:
            return json.load(reply)

    def open_console(self, relative_url: str = "") -> None:
        self.browser.get(self.url + relative_url)
        self.wait_until_idle()

    def go_to_page(self, page: str) -> None:
        self.find_element(f"nav [href='#{page}']").click()
        self.wait_until(lambda: self.get_texts(f"#{page}-page"), f"the page {page}")

    def emulate_phone(self) -> None:
        emulate = self.browser.execute_cdp_cmd
        emulate("Emulation.setDeviceMetricsOverride",
                {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": True})
        self.addCleanup(emulate, "Emulation.clearDeviceMetricsOverride", {})

    def write_file(self, name: str, content: bytes) -> Path:
        (self.directory / name).write_bytes(content)
        return self.directory / name

    def wait_until(self, condition: Callable[[], Any], description: str) -> Any:
        waiter = WebDriverWait(self.browser, TIMEOUT_SECONDS, poll_frequency=0.02,
                               ignored_exceptions=[StaleElementReferenceException])
        return waiter.until(lambda _: condition(), f"Timed out waiting for {description}.")

    def find_element(self, selector: str) -> WebElement:
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def get_bounding_box(self, selector: str) -> dict[str, float]:
        return self.browser.execute_script(
            "arguments[0].scrollIntoView(); return arguments[0].getBoundingClientRect()",
            self.find_element(selector))

    def get_texts(self, selector: str) -> list[str]:
        """Returns the text of each visible element that matches `selector`."""
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".filter((e) => e.checkVisibility()).map((e) => e.innerText ?? e.textContent)",
            selector)

    def wait_for_text(self, selector: str, text_fragment: str) -> None:
        self.wait_until(lambda: any(text_fragment in text for text in self.get_texts(selector)),
                        f"{text_fragment!r} in {selector}")

    def wait_until_idle(self) -> None:
        self.wait_until(lambda: not self.get_texts("[aria-busy]"),
                        "the page to finish its requests")

    def press_keys(self, *keys: str) -> None:
        webdriver.ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def send_second_click(self, selector: str) -> None:
        """Sends the second click of a double click, whenever the first was sent."""
        box = self.get_bounding_box(selector)
        for step in ("mousePressed", "mouseReleased"):
            self.browser.execute_cdp_cmd("Input.dispatchMouseEvent", {
                "type": step, "x": box["x"] + 5, "y": box["y"] + 5, "button": "left",
                "clickCount": 2})

    def paste_text(self, text: str) -> None:
        self.browser.execute_cdp_cmd("Input.insertText", {"text": text})

    def check_message(self, text: str) -> None:
        self.find_element("#check-clear").click()
        self.paste_text(text)
        self.find_element("#check-submit").click()

    def drop_files(self, selector: str, *files: Path) -> None:
        """Drags `files` onto `selector`, as from a file manager."""
        box = self.get_bounding_box(selector)
        data = {"items": [], "files": [str(file) for file in files], "dragOperationsMask": 1}
        for step in ("dragEnter", "dragOver", "drop"):
            self.browser.execute_cdp_cmd("Input.dispatchDragEvent", {
                "type": step, "x": box["x"] + 20, "y": box["y"] + 20, "data": data})
