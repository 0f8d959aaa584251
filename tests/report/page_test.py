#!/usr/bin/env python3
"""Uses the HTML report in headless Chromium, with real clicks and keys.

Usage: page_test.py DRAWMETER
"""

import fcntl
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

SKIPPED = 77
GAME = Path(__file__).resolve().parents[2] / "bench" / "report_game.py"
MARKUP = "</script><img src=x onerror=window.broken=1><!--<script>"


class Browser:
    """One tab, driven over the DevTools pipe: descriptors 3 and 4, JSON messages ended by NUL."""

    def __init__(self, profile: Path) -> None:
        their_input, self.output = os.pipe()
        self.input, their_output = os.pipe()

        def place_pipes() -> None:
            copies = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (their_input, their_output)]
            for number, copy in enumerate(copies, 3):
                os.dup2(copy, number)

        # The sandbox cannot start as root or in most containers, and the page is our own.
        self.process = subprocess.Popen(
            ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--remote-debugging-pipe",
             "--disable-background-networking", "--disable-dev-shm-usage",
             "--window-size=1300,1500", f"--user-data-dir={profile}", "about:blank"],
            preexec_fn=place_pipes, close_fds=False, stderr=subprocess.DEVNULL)
        os.close(their_input)
        os.close(their_output)
        self.pending = b""
        self.events: list[Any] = []
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")

    def close(self) -> None:
        os.close(self.output)
        self.process.wait()

    def receive(self) -> Any:
        while b"\0" not in self.pending:
            chunk = os.read(self.input, 1 << 20)
            if not chunk:
                raise RuntimeError("Chromium has ended")
            self.pending += chunk
        message, self.pending = self.pending.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method: str, **params: Any) -> Any:
        request = {"id": 1, "method": method, "params": params, **self.session}
        os.write(self.output, json.dumps(request).encode() + b"\0")
        while "id" not in (reply := self.receive()):
            pass
        return reply["result"]

    def seen(self, method: str) -> list[Any]:
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, page: Path) -> None:
        self.events.clear()
        self.call("Page.navigate", url=page.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def value(self, expression: str) -> Any:
        """Evaluated two frames from now, by when the page has handled all input."""
        result = self.call(
            "Runtime.evaluate", awaitPromise=True, returnByValue=True,
            expression="new Promise(requestAnimationFrame).then(() => new Promise("
                       f"requestAnimationFrame)).then(() => {expression})")
        if "exceptionDetails" in result:
            raise RuntimeError(result)
        return result["result"].get("value")

    def text(self, selector: str) -> str:
        return str(self.value(f"document.querySelector('{selector}').innerText"))

    def mouse(self, selector: str, kinds: list[str], x: float, y: float) -> None:
        box = self.value(f"{{ const node = document.querySelector('{selector}');"
                         "node.scrollIntoView(); return node.getBoundingClientRect().toJSON(); }")
        for kind in kinds:
            self.call("Input.dispatchMouseEvent", type=kind, x=box["x"] + x, y=box["y"] + y,
                      button="none" if kind == "mouseMoved" else "left", clickCount=1)

    def hover(self, selector: str, x: float, y: float) -> None:
        self.mouse(selector, ["mouseMoved"], x, y)

    def click(self, selector: str, x: float = 5, y: float = 5) -> None:
        self.mouse(selector, ["mouseMoved", "mousePressed", "mouseReleased"], x, y)


class PageTest(unittest.TestCase):
    drawmeter: str
    folder: Path
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder, ignore_errors=True)
        game = [sys.executable, str(GAME), "150", "--counters"]
        rows = subprocess.check_output(game, text=True).replace("shadows", MARKUP)
        (cls.folder / "game.csv").write_text(rows)
        (cls.folder / "game.csv.json").write_bytes(subprocess.check_output([*game, "--json"]))
        for name, lines in (("empty", 1), ("single", 2)):
            (cls.folder / f"{name}.csv").write_text("\n".join(rows.split("\n", 2)[:lines]) + "\n")
        for name in ("game", "empty", "single"):
            subprocess.run([cls.drawmeter, "report", f"{name}.csv", "--html", f"{name}.html"],
                           cwd=cls.folder, check=True, capture_output=True)
        cls.browser = Browser(cls.folder / "profile")
        cls.addClassCleanup(cls.browser.close)

    def setUp(self) -> None:
        self.browser.open(self.folder / "game.html")

    def tearDown(self) -> None:
        self.assertIsNone(self.browser.value("window.broken"))
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown"), [])
        self.assertEqual(self.browser.seen("Log.entryAdded"), [])
        self.assertEqual(len(self.browser.seen("Network.requestWillBeSent")), 1)

    def test_summary_and_charts(self) -> None:
        self.assertIn("16.7 ms", self.browser.text("#cards"))
        self.assertIn("not the limit", self.browser.text("#verdicts"))
        self.assertRegex(self.browser.text("#frames-hint"), r"detail is kept for \d+ of 150 frames")
        self.browser.click("#log-scale")
        self.assertEqual(self.browser.value("charts[0].scales.y.type"), "logarithmic")
        self.browser.hover("#counters", 5, 5)
        self.assertCountEqual(self.browser.value("charts.map((c) => c.data.datasets[0].label)"),
                              ["GPU time", "stats:fs_invocations", "oa:EuActive"])

    def test_a_click_on_a_spike_shows_its_timeline_which_zooms(self) -> None:
        self.browser.click("#frame-chart",
                           self.browser.value("charts[0].scales.x.getPixelForValue(140)"), 90)
        self.assertEqual(self.browser.text("#timeline-title"), "Frame 140")
        self.browser.hover("#timeline", 500, 2.5 * 21)
        self.assertRegex(self.browser.text("#tooltip"), r"^scene\n16\.\d ms")
        self.browser.click("#timeline", 500, 3.5 * 21)
        self.browser.hover("#timeline", 1100, 3.5 * 21)
        self.assertRegex(self.browser.text("#tooltip"), "^gbuffer")
        self.browser.call("Input.dispatchKeyEvent", type="keyDown", key="Escape")
        self.browser.hover("#timeline", 900, 3.5 * 21)
        self.assertRegex(self.browser.text("#tooltip"), "^lighting")

    def test_the_flame_graph_sums_nested_labels(self) -> None:
        self.browser.hover("#flame", 20, 1.5 * 21)
        self.assertRegex(self.browser.text("#tooltip"), r"^scene\n6\.8\d ms a frame, 66\.")

    def test_tables_sort_and_search_and_labels_stay_text(self) -> None:
        self.assertIn("scene > gbuffer", self.browser.text("tbody td"))
        self.browser.click("th:nth-child(2) button")
        self.assertIn("ui [", self.browser.text("tbody td"))
        self.browser.click("#tabs [value=label]")
        self.browser.click("#search")
        self.browser.call("Input.insertText", text="IMG props")
        self.assertEqual(self.browser.text("tbody td"), f"{MARKUP} > props")
        self.assertEqual(self.browser.value("[byId('table').rows.length, document.images.length]"),
                         [2, 0])

    def test_light_and_dark(self) -> None:
        background = "getComputedStyle(document.body).backgroundColor"
        light = self.browser.value(background)
        self.browser.call("Emulation.setEmulatedMedia",
                          features=[{"name": "prefers-color-scheme", "value": "dark"}])
        self.assertNotEqual(self.browser.value(background), light)
        self.browser.click("#theme")
        self.assertEqual(self.browser.value(background), light)
        self.browser.call("Emulation.setEmulatedMedia", features=[])

    def test_a_capture_with_no_row(self) -> None:
        self.browser.open(self.folder / "empty.html")
        self.assertIn("no rows", self.browser.text("#notes"))

    def test_a_capture_with_one_row(self) -> None:
        self.browser.open(self.folder / "single.html")
        self.assertEqual(self.browser.text("#timeline-title"), "Frame 0")


if __name__ == "__main__":
    if not shutil.which("chromium"):
        print("skipped: the Debian package chromium is not installed")
        sys.exit(1 if "CI" in os.environ else SKIPPED)
    PageTest.drawmeter = os.path.abspath(sys.argv.pop(1))
    unittest.main()
