#!/usr/bin/env python3
"""Uses `drawmeter top` in a pseudo-terminal, whose screen pyte emulates.

Usage: top_test.py DRAWMETER VULKAN_SCENE GL_SCENE [TEST...]

A made capture grows only when a test says so, and `top` goes by the capture's clock. So no test
depends on this machine's speed.
"""

import csv
import fcntl
import json
import os
import re
import select
import shlex
import signal
import subprocess
import sys
import tempfile
import termios
import time
import unittest
from pathlib import Path

from waiting import PATIENCE, wait_until

try:
    import pyte
except ImportError:
    print("skipped: the Debian package python3-pyte is not installed")
    sys.exit(1 if "CI" in os.environ else 77)

DRAWMETER, VULKAN_SCENE, GL_SCENE = (os.path.abspath(sys.argv.pop(1)) for _ in range(3))
HEADER = ("draw_start,draw_end,frame,batch,batch_size,renderpass,event_index,event_count,type,"
          "count,vs,tcs,tes,gs,fs,cs,ms,ts,idle_us,time_us,queue,flags,label,name,target\n")
ENTER_SCREEN, LEAVE_SCREEN, SHOW_CURSOR = b"\x1b[?1049h", b"\x1b[?1049l", b"\x1b[?25h"


class Terminal:
    def __init__(self, folder, *arguments, **environment):
        self.ours, self.theirs = os.openpty()
        self.screen = pyte.Screen(80, 24)
        self.stream = pyte.ByteStream(self.screen)
        self.bytes = b""
        self.resize(80, 24)
        self.settings = termios.tcgetattr(self.theirs)
        self.process = subprocess.Popen(
            [DRAWMETER, "top", "--interval", "100ms", *arguments], cwd=folder,
            stdin=self.theirs, stdout=self.theirs, stderr=self.theirs, start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
            env=os.environ | {"TERM": "screen", "LC_ALL": "C.UTF-8"} | environment)

    def resize(self, columns, lines):
        self.screen.resize(lines, columns)
        termios.tcsetwinsize(self.ours, (lines, columns))

    def read(self, wait=0.02):
        while select.select([self.ours], [], [], wait)[0]:
            data = os.read(self.ours, 1 << 16)
            self.bytes += data
            self.stream.feed(data)
            wait = 0

    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    def shows(self, pattern):
        return wait_until(lambda: re.search(pattern, self.text(), re.M),
                          lambda: f"for {pattern} in\n{self.text()}", self.read)

    def press(self, keys):
        os.write(self.ours, keys.encode())

    def status(self):
        wait_until(lambda: self.process.poll() is not None, self.text, self.read)
        self.read()
        return self.process.returncode

    def is_restored(self):
        after = self.bytes[self.bytes.rindex(ENTER_SCREEN):]
        return (LEAVE_SCREEN in after and SHOW_CURSOR in after
                and termios.tcgetattr(self.theirs) == self.settings)

    def close(self):
        self.process.terminate()
        self.process.send_signal(signal.SIGCONT)
        self.status()
        os.close(self.ours)
        os.close(self.theirs)


class MadeCapture:
    """A game that sleeps until its frame has lasted 20 ms."""

    def __init__(self, path):
        self.path, self.frame, self.ns = path, 0, 10**9
        self.description = {
            "format": 1, "complete": False, "frame_kind": "present", "mode": "draw",
            "program": {"name": "game", "pid": os.getpid()}, "threads": {"7": "render"},
            "queues": [{"queue": 0, "api": "vulkan", "device": "Made", "tick_ns": 1.0,
                        "clock_pairs": [[self.ns, self.ns]]}]}
        self.describe()
        for ending in ("", ".calls"):
            Path(f"{path}{ending}").write_text("")
        self.append("", HEADER)
        self.append(".calls", "start_ns,end_ns,cpu_ns,frame,thread,kind,call,bytes,name\n")

    def describe(self, **changes):
        self.description |= changes
        Path(f"{self.path}.new").write_text(json.dumps(self.description))
        os.replace(f"{self.path}.new", f"{self.path}.json")

    def append(self, ending, text):
        data = text.encode()
        if self.path.suffix == ".zst":
            data = subprocess.check_output(["zstd", "-q"], input=data)
        with open(f"{self.path}{ending}", "ab", buffering=0) as file:
            # A reader may come between any two bytes.
            file.write(data[:-7])
            time.sleep(0.12)
            file.write(data[-7:])

    def add(self, frames, water_us=4000, compile_ms=0, sky="sky"):
        rows = calls = ""
        for _ in range(frames):
            start = self.ns
            now = start + compile_ms * 10**6
            if compile_ms:
                calls += f"{start},{now},,{self.frame},7,compile,vkCreateGraphicsPipelines,,\n"
            self.ns = now + 20 * 10**6
            for label, number, shader, us in [("shadows > trees", 1, 0xa1, 500)] * 3 + [
                    (f"world > {sky}", 2, 0xb2, 1000), ("world > water", 2, 0xc3, water_us)]:
                rows += (f"{now},{now + us * 1000},{self.frame},{self.frame + 1},0,"
                         f"{2 * self.frame + number},0,1,draw,6,0x1,0x0,0x0,0x0,{shader:#x},"
                         f"0x0,0x0,0x0,0.0,{us}.0,0,,{label},,{64 * number}x64 RGBA8\n")
                now += us * 1000
            cpu_ns = (compile_ms + 1) * 10**6
            calls += f"{start},{self.ns},{cpu_ns},{self.frame},7,frame,vkQueuePresentKHR,,\n"
            self.frame += 1
        self.append(".calls", calls)
        self.append("", rows)

    def finish(self):
        self.describe(complete=True, program={"name": "game", "pid": 0})


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def top(self, *arguments, **environment):
        terminal = Terminal(self.folder, *arguments, **environment)
        self.addCleanup(terminal.close)
        return terminal

    def drawmeter(self, *arguments):
        return subprocess.run([DRAWMETER, *arguments], cwd=self.folder, timeout=PATIENCE,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True)

    def json_of(self, *arguments):
        result = self.drawmeter(*arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        return json.loads(result.stdout)


class Following(Case):
    def follow(self, name="game.csv", frames=150, **environment):
        self.game = MadeCapture(self.folder / name)
        self.game.add(frames)
        top = self.top(name, **environment)
        top.shows(rf"^50\.0 fps .* GPU 6\.50 ms +frame {frames - 2}$")
        return top

    def test_shows_the_limit_and_keeps_a_stutter_after_it_leaves_the_window(self):
        top = self.follow("game.csv.zst")
        top.shows("A frame cap.* is the limit: thread 'render'")
        top.shows(r"^20\.0 ms \|█{71}$")
        self.game.add(1, compile_ms=130)
        self.game.add(20)
        stutter = r"^frame 150 +150 ms compile: vkCreateGraphicsPipelines took 130 ms"
        top.shows(stutter)
        top.shows(r"^ 200 ms \|\n +\| +█{5,7}$")
        self.game.add(60)
        top.shows("frame 229$")
        self.game.add(200)
        top.shows("frame 429$")
        top.shows(stutter)
        top.press("t")
        top.shows("Frame 150 lasted 150 ms, against 20.0 ms: compile")

    def test_keys_group_order_and_open(self):
        top = self.follow()
        top.shows(r"Passes\n *76\.9% +5\.00 ms .* 2  world \[128x64 RGBA8\]\n.* 1\.50 ms .*shadows")
        top.press("oo")
        top.shows(r"\*calls  Passes\n.*shadows.*\n.*world")
        top.press("oj\n")
        top.shows(r"^The pass shadows.*\n1\.50 ms a .*\n.*Draws.*(\n.* 500 us .*trees.*){3}\n\n")
        top.press("g")
        top.shows(r"Shaders\n.* 4\.00 ms .*fs=0xc3")
        top.press("\n")
        top.shows(r"Draws\n.*world > water.*\n\n")
        top.press("\n")
        top.shows("^target: 128x64 RGBA8")
        top.press("\x1bOD\x1bOD")  # The left arrow.
        top.shows("Shaders$")
        top.press("g")
        top.shows(r"Labels\n.*world > water$")
        top.press("g")
        top.shows(r"Draws\n.*world > water: draw \(6\)")

    def test_a_change_shows_against_the_baseline_before_it_fills_the_window(self):
        top = self.follow()
        top.press("ggb")
        top.shows("^Since frame 148: GPU 0")
        self.game.add(20, water_us=4400)
        top.shows(r" 4\.00 ms +4\.40 ms .* 0  world > water")
        self.game.add(20, water_us=12000, sky="clouds")
        top.shows(r" 12\.0 ms .* \+8\.00 ms \(\+200%\)  world > water")
        top.shows(r"\+1\.00 ms \(new\)  world > clouds")
        top.shows(r"-1\.00 ms \(gone\)  world > sky")
        top.shows(r"^Since frame 148: GPU \+8\.00 ms \(\+123%\)")

    def test_saves_the_last_ten_seconds_of_a_paused_screen(self):
        top = self.follow(frames=700)
        top.press("p")
        top.shows("PAUSED")
        self.game.add(100, water_us=9000)
        self.game.finish()
        top.shows("The program has ended")
        top.shows("GPU 6.50 ms +frame 698$")
        (self.folder / "game-1.csv").write_text("mine")
        top.press("s")
        top.shows("Saved 10.0 s: drawmeter report game-2.csv")
        self.assertEqual((self.folder / "game-1.csv").read_text(), "mine")
        for ending in ("", ".calls"):
            with open(f"{self.game.path}{ending}") as whole:
                wanted = [row for row in csv.DictReader(whole) if 199 <= int(row["frame"]) <= 698]
            with open(self.folder / f"game-2.csv{ending}") as saved:
                self.assertEqual(list(csv.DictReader(saved)), wanted)
        report = self.json_of("report", "game-2.csv", "--json")
        self.assertEqual((report["limited_by"], report["warnings"]), ("sleep", []))
        top.press("p")
        self.assertEqual(top.status(), 0)
        self.assertIn(b"GPU 11.5 ms", top.bytes.split(LEAVE_SCREEN)[-1])

    def test_follows_a_resize(self):
        top = self.follow(COLUMNS="80", LINES="24")
        top.resize(120, 40)
        top.shows(r"\|█{111}$")
        top.shows(r"q:quit\Z")
        top.resize(4, 2)
        top.shows("^Need$")
        top.resize(40, 12)
        top.shows(r"\|█{31}$")

    def test_restores_the_terminal(self):
        for end, status in [(lambda: top.press("q"), 0),
                            (lambda: top.press("\x03"), -signal.SIGINT),
                            (lambda: top.process.terminate(), -signal.SIGTERM),
                            (lambda: self.game.finish(), 0),
                            (lambda: self.game.append("", "x" * 1_100_000), 2)]:
            top = self.follow()
            self.assertFalse(top.is_restored())
            end()
            self.assertEqual(top.status(), status)
            self.assertTrue(top.is_restored())

    def test_a_label_stays_text_and_ascii_is_enough(self):
        top = self.follow(LC_ALL="C")
        self.game.add(150, sky="\x1b]0;title\x07é")
        top.press("gg")
        top.shows(r"world >  \]0;title \?$")
        top.shows(r"\|#{71}$")
        self.assertTrue(top.bytes.isascii())

    def test_shows_the_newest_frame_where_no_more_need_come(self):
        top = self.follow()
        self.game.describe(options="draw,count=150")
        top.shows("frame 149$")

    def test_starts_again_when_the_capture_does(self):
        top = self.follow()
        MadeCapture(self.game.path).add(50, water_us=1000)
        top.shows("GPU 3.50 ms +frame 48$")

    def test_json_is_the_report_of_the_window(self):
        game = MadeCapture(self.folder / "game.csv.zst")
        game.add(120)
        game.add(1, compile_ms=100)
        game.add(30)
        game.finish()
        line = self.json_of("top", "game.csv.zst", "--json", "--window", "1s", "--by", "label")
        self.assertEqual((line["frames"], line["hitches"][0]["frame"]), (45, 120))
        self.assertEqual(line, self.json_of("report", "game.csv.zst", "--json", "--last", "1s",
                                            "--by", "label"))

    def test_bad_input_is_explained(self):
        (self.folder / "notes.txt").write_text("some notes\n")
        for arguments, message in [
                ([], "no program to run"), (["--", "true"], "not a terminal.*--json"),
                (["--json", "notes.txt"], "not a capture"), (["."], "not a regular file"),
                ([DRAWMETER], "drawmeter top -- "), (["notes.txt", "--", "true"], "not both"),
                (["--window", "2", "notes.txt"], "bad --window"), (["-s", "rt", "x"], "-s cannot"),
                (["-s", "file=x", "--", "true"], "drawmeter run -o")]:
            result = self.drawmeter("top", *arguments)
            self.assertEqual(result.returncode, 2)
            self.assertRegex(result.stderr, message)
        top = self.top("notes.txt", TERM="dumb")
        self.assertEqual(top.status(), 2)
        top.shows("set TERM=xterm")


class Starting(Case):
    def start(self, script, *options):
        """Returns once the program runs, with the folder that it writes to."""
        top = self.top(*options, "--", "sh", "-c", f'echo "$$ $DRAWMETER" >a; mv a began; {script}')
        began = self.folder / "began"
        wait_until(began.exists, top.text, top.read)
        pid, folder = re.match(r"(\d+) .*file=(.*)/%p", began.read_text()).groups()
        began.unlink()
        return top, Path(f"/proc/{pid}"), Path(folder)

    def test_has_the_cpu_side_and_saves_it(self):
        scene = shlex.quote(GL_SCENE)
        top, program, folder = self.start(f"{scene} late --cause compile; sleep 100",
                                          "--window", "20s")
        top.shows(r"^frame 40 .* compile: ")
        top.shows("frame 58$")
        self.assertEqual(list(self.folder.iterdir()), [])
        top.press("s")
        report = self.json_of("report", top.shows("drawmeter report (.*)")[1], "--json")
        self.assertIn((40, "compile"), [(h["frame"], h["cause"]) for h in report["hitches"]])
        top.press("q")
        self.assertEqual(top.status(), 0)
        self.assertFalse(program.exists())
        wait_until(lambda: not folder.exists())

    def test_json_has_only_reports_and_ends_with_the_program(self):
        result = self.drawmeter("top", "--json", "--interval", "100ms", "--",
                                GL_SCENE, "limited", "--by", "sleep")
        self.assertEqual(result.returncode, 0)
        lines = [json.loads(line) for line in result.stdout.splitlines()]
        self.assertEqual(lines[-1]["phases"][-1]["last_frame"], 59)
        self.assertEqual(lines[-1]["limited_by"], "sleep")
        self.assertRegex(result.stderr, r"thread \d+")

    def test_output_is_a_key_away_and_the_status_is_passed_on(self):
        top, _, _ = self.start(r"printf '\033[31mone\033[2J\n'; echo two >&2; echo three >/dev/tty;"
                               "until [ -e stop ]; do sleep 0.05; done; exit 7")
        top.shows("Waiting for the program")
        self.assertNotRegex(top.bytes, b"one|two|three")
        top.press("l")
        top.shows("^one\ntwo$")
        (self.folder / "stop").touch()
        self.assertEqual(top.status(), 7)
        self.assertRegex(top.bytes.split(LEAVE_SCREEN)[-1], b"(?s)two.*nothing was shown")

    def test_a_missing_program_is_named(self):
        top = self.top("--", "./absent")
        self.assertEqual(top.status(), 127)
        top.shows("cannot run './absent'")

    def test_a_key_restarts_in_another_mode(self):
        top, first, _ = self.start(f"exec {shlex.quote(VULKAN_SCENE)} demo --frames 100000")
        top.shows("draw mode")
        top.press("m3")
        top.shows("rt mode")
        self.assertFalse(first.exists())
        top.shows(r"world \[128x128")
        top.press("g")
        top.shows("too coarse")

    def test_a_stopped_or_killed_top_holds_nothing_up(self):
        for sent in signal.SIGSTOP, signal.SIGKILL:
            top, _, folder = self.start(
                "until [ -e go ]; do sleep 0.05; done; rm go; seq 100000 &&"
                f"{shlex.quote(GL_SCENE)} late && touch done")
            os.killpg(top.process.pid, sent)
            (self.folder / "go").touch()
            wait_until((self.folder / "done").exists)
            (self.folder / "done").unlink()
            top.process.send_signal(signal.SIGCONT)
            self.assertEqual(top.status(), 0 if sent == signal.SIGSTOP else -sent)
            wait_until(lambda: not folder.exists())

    def test_what_a_stopped_top_leaves_unread_is_freed_and_it_goes_on_after_that(self):
        top, _, folder = self.start("sleep 100")
        top.process.send_signal(signal.SIGSTOP)
        game = MadeCapture(folder / "1.csv")
        game.add(5000)
        wait_until(lambda: game.path.stat().st_blocks * 512 < game.path.stat().st_size / 10)
        top.process.send_signal(signal.SIGCONT)
        game.add(10, water_us=1000)
        top.shows(r"^50\.0 fps .* GPU 3\.50 ms +frame 5008$")
        self.assertNotIn("!", top.text())


if __name__ == "__main__":
    unittest.main()
