"""Reads Markdown with GitHub's parser, CSV with Python's, and folded stacks as flame graphs do.

Usage: formats_test.py DRAWMETER
"""

import csv
import json
import re
import subprocess
from xml.etree import ElementTree

from common import QUEUE, Case, main

HOSTILE = ["a|b\\|c", "<img src=x> <!--", "**b** _i_ a_b_ c__d__e ~~s~~", "[x](y) ![z](w)",
           "`` `a`b` `", "@team #12 GH-3", "www.example.com", "http://example.com",
           ":smile: $x$ &amp;", "</details>", "# 1. x", "tail\\", "1. x", "=1+1;-2", 'say "a,b"']


def scene(frames: int = 20, sea_us: float = 300, first: int = 0) -> list[dict]:
    return [row | dict(frame=frame, renderpass=frame + 1, target="8x8")
            for frame in range(first, first + frames)
            for row in (dict(label="world > sky", fs="0x1", time_us=100, idle_us=10_000),
                        dict(label="world > sea", fs="0x2", time_us=sea_us))]


def text_of(node: ElementTree.Element) -> str:
    return "".join(node.itertext())


class MarkdownTest(Case):
    def rendered(self, *arguments: str, status: int = 0) -> ElementTree.Element:
        html = subprocess.check_output(
            ["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough"],
            input=self.output(*arguments, "--markdown", status=status), text=True)
        page = ElementTree.fromstring(f"<body>{html.replace('<br>', '<br/>')}</body>")
        self.cells = [[text_of(cell) for cell in row] for row in page.iter("tr")]
        return page

    def assert_inert(self, page: ElementTree.Element) -> None:
        self.assertLessEqual({node.tag for node in page.iter()}, set(
            "body h3 p ul li strong code table thead tbody tr th td blockquote details summary "
            "br".split()))
        outside_code = " ".join(f"{node.tag != 'code' and node.text} {node.tail}"
                                for node in page.iter())
        self.assertNotRegex(outside_code, r"[@#$]|:\w|GH-")

    def test_a_report_has_its_origin_and_the_sentences_of_the_text(self) -> None:
        rows = scene(40) + scene(60, 3000, first=40)
        rows[140]["idle_us"] = 90_000
        self.capture("c.csv", rows)
        text = text_of(self.rendered("report", "c.csv"))
        for part in ("Command: ./game --map 'old town'", "Device: Gpu 9000", "Driver: Driver 1.2",
                     "Phase 1, frames 0-39: 400 us", "Phase 2, frames 40-99: 3.10 ms"):
            self.assertIn(part, text)
        sentences = re.findall(r"^(?:In phase|The costliest|1 stutter|Frame 70,? ).*",
                               self.output("report", "c.csv"), re.M)
        self.assertEqual(len(sentences), 4)
        for sentence in sentences:
            self.assertIn(sentence.replace("`", ""), text)
        self.assertIn(["world > sea", "96.8%", "3.00 ms", "1", "192 ms"], self.cells)

    def test_a_diff_has_its_verdict_its_status_and_what_the_sides_do_not_share(self) -> None:
        self.capture("a.csv", scene())
        self.capture("b.csv", scene(sea_us=400), queues=[QUEUE | dict(driver="Driver 2")])
        page = self.rendered("diff", "a.csv", "b.csv", "--fail-above", "5", status=1)
        self.assertRegex(text_of(page[0]), r"^Regression: .* \+25.0%")
        self.assertIn(["world > sea", "300 us", "400 us", "+100 us", "+33.3%", "+33.3% to +33.3%",
                       "slower"], self.cells)
        self.assertIn("Device: Gpu 9000\nDriver (base): Driver 1.2\nDriver (new): Driver 2",
                      text_of(page))
        self.assertIn("one capture a side", text_of(page.find("blockquote")))

    def test_users_text_stays_text(self) -> None:
        for text in HOSTILE:
            with self.subTest(text):
                file = text.replace("/", "")
                for name, us in ((file, 10), ("b.csv", 20)):
                    self.capture(name, [dict(frame=frame, label=text, name=text, time_us=us,
                                             flags="tiled" * (us == 20)) for frame in range(3)],
                                 program=dict(name=text, command=[text + "\n# x"]),
                                 queues=[QUEUE | dict(device=text, driver=text)])
                for command in (("report", file), ("report", "b.csv"), ("diff", file, "b.csv")):
                    page = self.rendered(*command)
                    self.assert_inert(page)
                    self.assertIn(text, [row[0].removesuffix(" (tiled)") for row in self.cells])
                    self.assertIn(f"Driver: {text}", map(text_of, page.iter("li")))

    def test_it_stays_short(self) -> None:
        for name, us in (("a.csv", 10), ("b.csv", 20)):
            self.capture(name, [dict(frame=frame, label=f"{i}" + "x" * 900, fs=hex(i), time_us=us)
                                for frame in range(3) for i in range(300)])
        self.assertLess(len(self.output("report", "a.csv", "--markdown")), 8000)
        self.assertLess(len(self.output("diff", "a.csv", "b.csv", "--markdown")), 10000)


class CsvTest(Case):
    def table(self, *options: str) -> list[dict[str, str]]:
        return list(csv.DictReader(self.output("report", "c.csv", "--csv", *options).splitlines()))

    def test_it_has_the_figures_of_the_json(self) -> None:
        self.capture("c.csv", [row | {"stats:fs_invocations": 7} for row in scene()])
        self.assertEqual([(row["key"], row["total_us"], row["stats:fs_invocations per frame"])
                          for row in self.table("--by", "label")],
                         [("world > sea", "6000", "7"), ("world > sky", "2000", "7")])
        self.assertEqual(len(self.table("--by", "label", "--top", "1")), 1)
        for by in ("pass", "shader", "label", "type", "draw", "frame"):
            groups = json.loads(self.output("report", "c.csv", "--json", "--by", by))["groups"]
            for row, group in zip(self.table("--by", by), groups, strict=True):
                group.pop("frame_counters", None)
                for key, value in (group.pop("counters") | group).items():
                    is_text = isinstance(value, str)
                    self.assertEqual(row[key] if is_text else json.loads(row[key] or "null"), value)

    def test_no_cell_is_a_formula_and_warnings_go_elsewhere(self) -> None:
        self.capture("c.csv", [dict(label=text, flags="tiled") for text in HOSTILE])
        guarded = {"=1+1;-2": "'=1+1;'-2", "@team #12 GH-3": "'@team #12 GH-3"}
        self.assertCountEqual([row["key"] for row in self.table("--by", "label")],
                              [guarded.get(text, text) for text in HOSTILE])
        self.assertIn(b"rows are tiled", self.run_it("report", "c.csv", "--csv").stderr)


class FoldedTest(Case):
    def lines(self, *options: str) -> list[str]:
        return self.output("export", "c.csv", "--format", "folded", "-o", "-",
                           *options).splitlines()

    def test_paths_are_summed_over_the_chosen_frames(self) -> None:
        self.capture("c.csv", scene())
        self.assertEqual(self.lines("--frames", "5-9"), ["world;pass 8x8;sea;draw fs=0x2 1500",
                                                         "world;pass 8x8;sky;draw fs=0x1 500"])

    def test_no_name_adds_a_level_a_number_or_a_comment(self) -> None:
        self.capture("c.csv", [dict(label="# a;b", name="mesh 12"),
                               dict(event_count=5, name="first", flags="merged")])
        self.assertEqual(self.lines(), ["_# a,b;draw mesh_12 10", "several events (merged) 10"])

    def test_short_rows_keep_their_sum(self) -> None:
        self.capture("c.csv", [dict(name=f"n{i}", time_us=0.4) for i in range(100)])
        self.assertEqual(sum(int(line.split()[-1]) for line in self.lines()), 40)


class UsageTest(Case):
    def test_bad_usage_says_what_to_do(self) -> None:
        self.capture("c.csv", scene())
        self.capture("d.csv", scene())
        (self.folder / "c.csv.calls").touch()
        for command, message in [
                ("report c.csv --csv --markdown", "choose one of"),
                ("diff c.csv d.csv --json --markdown", "choose one of"),
                ("diff c.csv d.csv --html d.csv", "is the capture"),
                ("diff . . --html d.csv.json", "is the capture"),
                ("export c.csv -o c.csv.calls", "is the capture"),
                ("export c.csv -o x --format svg", "choose perfetto or folded")]:
            result = self.run_it(*command.split(), status=2)
            self.assertEqual(result.stdout, b"")
            self.assertIn(message, result.stderr.decode())


if __name__ == "__main__":
    main("cmark-gfm", "cmark-gfm")
