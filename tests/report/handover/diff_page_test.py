"""Uses the page of `drawmeter diff --html` in headless Chromium.

Usage: diff_page_test.py DRAWMETER
"""

import sys
import tempfile
from pathlib import Path

from common import Case, main

sys.path.append(str(Path(__file__).resolve().parents[1]))
from browser import Browser  # noqa: E402

MARKUP = "</script><img src=x onerror=window.broken=1><!--<script>"


class DiffPageTest(Case):
    @classmethod
    def setUpClass(cls) -> None:
        profile = cls.enterClassContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        cls.browser = Browser(Path(profile))
        cls.addClassCleanup(cls.browser.close)

    def show(self, base: dict[str, int], new: dict[str, int], frames: int = 20) -> None:
        for name, labels in (("a.csv", base), ("b.csv", new)):
            self.capture(name, [dict(frame=frame, label=label, time_us=us)
                                for frame in range(frames) for label, us in labels.items()],
                         program=dict(name=MARKUP, command=[MARKUP]))
        self.output("diff", "a.csv", "b.csv", "--html", "diff.html")
        self.browser.open(self.folder / "diff.html")

    def tearDown(self) -> None:
        self.assertEqual(self.browser.value("[window.broken, document.images.length]"), [None, 0])
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown"), [])
        self.assertEqual(self.browser.seen("Log.entryAdded"), [])
        self.assertEqual(len(self.browser.seen("Network.requestWillBeSent")), 1)

    def boxes(self) -> dict[str, tuple[int, str]]:
        """Each box's text -> its width in percent, and whether it is red, blue or grey."""
        found = self.browser.value("""[...byId('difference').children].map((box) => {
            const pen = new OffscreenCanvas(1, 1).getContext('2d');
            pen.fillStyle = getComputedStyle(box).backgroundColor;
            pen.fillRect(0, 0, 1, 1);
            const [red, , blue] = pen.getImageData(0, 0, 1, 1).data;
            return [box.textContent, 100 * box.offsetWidth / box.parentNode.offsetWidth, red - blue]
            })""")
        return {text: (round(width), "red" if tint > 20 else "blue" if tint < -20 else "grey")
                for text, width, tint in found}

    def test_it_shows_both_sides_and_where_they_differ(self) -> None:
        self.show({"world > sea": 200, "world > sky": 400, MARKUP: 100},
                  {"world > sea": 500, "world > sky": 400})
        self.assertIn("+28.6%", self.browser.text("#verdicts"))
        self.assertIn(MARKUP, self.browser.text("#heading"))
        self.assertRegex(self.browser.text("#changes"), r"world > sea\s+200 us\s+500 us.*slower")
        self.assertEqual(self.browser.value(
            "[data.distributions[0].edges_us.at(0), data.distributions[0].edges_us.at(-1), ..."
            "distributions[0].data.datasets.map((set) => [set.label, set.data[0], set.data.at(-1)])"
            "]"), [700, 900, ["base", 100, 0], ["new", 0, 100]])
        self.assertEqual(self.boxes(), {
            "A frame +200 µs": (100, "red"), "world +300 µs": (90, "red"), "sky": (40, "grey"),
            "sea +300 µs": (50, "red"), f"{MARKUP} -100 µs": (10, "blue")})
        self.browser.click("#by-change")
        self.assertEqual(self.boxes()["sea +300 µs"], (75, "red"))
        self.browser.click("#difference [title^=sea]")
        self.assertEqual(self.boxes()["sea +300 µs"], (100, "red"))
        self.assertEqual(self.browser.text("#chosen"), "sea: 200 µs to 500 µs (+300 µs, +150.0%)")

    def test_one_frame_that_took_no_time(self) -> None:
        self.show({"": 0}, {"": 0}, frames=1)
        self.assertIn("is 0", self.browser.text("#verdicts"))


if __name__ == "__main__":
    main("chromium", "chromium")
