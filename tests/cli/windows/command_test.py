#!/usr/bin/env python3
"""Uses drawmeter.exe as it is installed, under Wine.

Usage: scripts/with-wine command_test.py BUILD PROBE VULKAN_SCENE LINUX_DRAWMETER [TEST...]

Wine's programs are elevated, so each run registers the layer.
"""

import contextlib
import csv
import fcntl
import json
import os
import re
import select
import shutil
import subprocess
import sys
import tempfile
import termios
import unittest
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))
from waiting import PATIENCE, wait_until  # noqa: E402

try:
    import pyte
except ImportError:
    print("skipped: the Debian package python3-pyte is not installed")
    sys.exit(1 if "CI" in os.environ else 77)

BUILD, PROBE, SCENE, LINUX = (Path(sys.argv.pop(1)).absolute() for _ in range(4))
SCRATCH = tempfile.TemporaryDirectory()
HOME = Path(SCRATCH.name) / "draw meter é"
EXE = HOME / "bin/drawmeter.exe"
FORMER = set()
LAYERS = r"SOFTWARE\Khronos\Vulkan"


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


os.environ.update(LC_ALL="C.UTF-8", XDG_DATA_DIRS="/usr/share",
                  WINEPATH=f"{windows_path(PROBE.parent)};{windows_path(SCENE.parent)}")
os.environ["WINEDLLOVERRIDES"] += ";vulkan-1=n"
# Debian's `wine` is a script that prints a warning if there is no 32-bit Wine.
WINE = shutil.which("wine64", path="/usr/lib/wine") or "wine"


def temporary_files():
    return set(Path(os.environ["WINEPREFIX"]).glob("drive_c/users/*/**/Temp/drawmeter*")) - FORMER


def setUpModule():
    FORMER.update(temporary_files())
    subprocess.run(["cmake", "--install", BUILD, "--prefix", HOME], check=True,
                   stdout=subprocess.DEVNULL)
    shutil.copy(SCENE.parent / "vulkan-1.dll", EXE.parent)


class Console:
    """drawmeter.exe in a pseudo-terminal, of which Wine makes a console."""

    def __init__(self, folder, *arguments):
        self.ours, theirs = os.openpty()
        termios.tcsetwinsize(self.ours, (30, 100))
        self.screen = pyte.Screen(100, 30)
        self.stream = pyte.ByteStream(self.screen)
        self.process = subprocess.Popen(
            [WINE, EXE, *arguments], cwd=folder, stdin=theirs, stdout=theirs, stderr=theirs,
            start_new_session=True, preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))

    def read(self):
        while select.select([self.ours], [], [], 0.05)[0]:
            self.stream.feed(os.read(self.ours, 1 << 16))

    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    def until(self, condition):
        return wait_until(condition, self.text, self.read)

    def shows(self, pattern):
        return self.until(lambda: re.search(pattern, self.text(), re.M))

    def press(self, keys):
        os.write(self.ours, keys.encode())

    def status(self):
        self.until(lambda: self.process.poll() is not None)
        self.read()
        return self.process.returncode


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="Жук 🎮 %p ", dir=SCRATCH.name))

    def wine(self, *command, status=0, stdin=b"", **environment):
        """Returns the output, and the errors as text. Wine's services would keep a pipe open."""
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            done = subprocess.run([WINE, *command], cwd=self.folder, input=stdin, stdout=out,
                                  stderr=err, env=os.environ | environment, timeout=PATIENCE)
            out.seek(0), err.seek(0)
            output, errors = out.read(), err.read().decode()
        if status is not None:
            self.assertEqual(done.returncode, status, (output, errors))
        return output, errors

    def drawmeter(self, *arguments, **options):
        return self.wine(EXE, *arguments, **options)

    def start(self, *arguments, out=subprocess.DEVNULL):
        process = subprocess.Popen([WINE, EXE, *arguments], cwd=self.folder, stdout=out,
                                   stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(lambda: (process.kill(), process.wait()))
        return process

    def console(self, *arguments):
        console = Console(self.folder, *arguments)
        self.addCleanup(lambda: (console.process.kill(), console.process.wait()))
        return console

    def registered(self, hive="HKLM"):
        text = self.wine("reg", "query", f"{hive}\\{LAYERS}", "/s", status=None)[0]
        return re.findall(r"VK_LAYER_DRAWMETER_(\w+)", text.decode(errors="replace"))

    def names(self):
        return sorted(os.listdir(self.folder))

    def programs(self):
        """The names of those that run in the test's folder."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if (process / "cwd").samefile(self.folder):
                    found.append((process / "comm").read_text().strip())
        return found

    def await_file(self, name):
        wait_until((self.folder / name).exists)


class Programs(Case):
    def echoed(self, *command):
        return self.drawmeter("run", "--", *command)[0].decode().split("\0")[:-1]

    def test_arguments_arrive_as_they_were_given(self):
        words = ["", "a b", 'say "hi"', "end\\", "a b\\", '\\"', "*", "%PATH%", "é Ж 🎮", "a\tb\nc"]
        self.assertEqual(self.echoed("probe", "echo", *words), words)
        self.assertEqual(self.names(), [])

    def test_a_batch_file_gets_cmds_signs_as_text(self):
        (self.folder / "start it.bat").write_text("@probe echo %1 %2 %3 %4\r\n")
        words = ["a b", "x&echo>made", "é", "a,b=c"]
        self.assertEqual(self.echoed("start it", *words), words)
        self.assertEqual(self.names(), ["start it.bat"])

    def test_all_32_bits_of_the_exit_code_pass(self):
        (self.folder / "a.bat").write_text("@%1 run -- probe exit 0xc0000005\r\n@echo %errorlevel%")
        out, _ = self.wine("cmd", "/c", "a.bat", windows_path(EXE), status=None)
        self.assertEqual(int(out), 0xc0000005 - (1 << 32))
        _, errors = self.drawmeter("run", "--", "missing", status=127)
        self.assertIn("cannot run 'missing'", errors)

    def test_the_variables_name_the_layer_beside_the_users_own(self):
        out, errors = self.drawmeter("run", "--", "probe", "env", "VK_INSTANCE_LAYERS",
                                     "VK_ADD_LAYER_PATH", WINEVK_INSTANCE_LAYERS="other")
        layers, manifest, _ = out.decode("ascii").split("\0")
        self.assertEqual(layers, "VK_LAYER_DRAWMETER_measure;other")
        self.assertIn(b'"VK_LAYER_DRAWMETER_measure"', self.wine("cmd", "/c", "type", manifest)[0])
        self.assertRegex(errors, "^drawmeter: nothing was measured: .*no OpenGL.*\n$")

    def test_ctrl_c_reaches_the_program_and_run_outlives_it(self):
        console = self.console("run", "--", "probe", "console")
        self.await_file("ready")
        console.press("\x03")
        self.assertEqual(console.status(), 5)
        self.assertIn("nothing was measured", console.text())

    def test_ctrl_c_closes_a_window_and_the_next_ends_its_program(self):
        console = self.console("run", "--", "probe", "window", "stay")
        self.await_file("ready")
        console.press("\x03")
        self.await_file("asked")
        console.press("\x03")
        self.assertEqual(console.status(), 0xc000013a & 0xff)

    def test_a_killed_run_leaves_no_program_list_or_registration(self):
        run = self.start("run", "--", "probe", "console")
        self.await_file("ready")
        self.drawmeter("run", "--", "probe", "exit", "0")
        self.assertEqual(self.registered(), ["measure"])
        self.assertIn("probe", self.programs())
        run.kill()
        wait_until(lambda: self.names() == ["ready"] and not self.registered(), self.names)
        wait_until(lambda: not self.programs(), self.programs)


class Measuring(Case):
    def rows(self, name):
        with open(self.folder / name, newline="") as file:
            return list(csv.DictReader(file))

    def test_doctor_measures(self):
        text = self.drawmeter("doctor", "--timeout", "100s")[0].decode()
        self.assertIn("ok    measured all of", text)
        self.assertIn("OpenGL and Direct3D are not", text)
        self.assertIn("run `drawmeter register --all-users`", text)
        self.assertEqual((self.registered(), temporary_files()), ([], set()))

    def test_run_waits_for_a_launchers_game_and_keeps_the_former_capture(self):
        for name in ("vulkan_scene.exe.csv", "vulkan_scene.exe.prev.csv"):
            (self.folder / name).write_text(name)
        _, errors = self.drawmeter("run", "--wait", "--", "cmd", "/c", "start", "/b",
                                   "vulkan_scene", "draws", "--frames", "3")
        self.assertIn("`drawmeter report vulkan_scene.exe.csv`", errors)
        self.assertEqual({row["frame"] for row in self.rows("vulkan_scene.exe.csv")}, set("012"))
        self.assertEqual((self.folder / "vulkan_scene.exe.prev.csv").read_text(),
                         "vulkan_scene.exe.csv")

    def test_a_capture_goes_to_standard_output(self):
        out, _ = self.drawmeter("run", "-o", "-", "--", "vulkan_scene", "draws", "--frames", "1")
        self.assertIn(b"draw_start,draw_end,", out)
        self.assertEqual(self.names(), [])

    def test_a_registered_layer_needs_no_run(self):
        self.addCleanup(self.drawmeter, "unregister")
        self.assertIn("add --all-users", self.drawmeter("register")[1])
        self.assertEqual(self.registered("HKCU"), ["measure", "implicit"])
        self.assertEqual(self.registered(), [])
        self.drawmeter("register", "--all-users")
        self.wine(SCENE, "draws", "--frames", "1", DRAWMETER_ENABLE="1", DRAWMETER="file=a.csv")
        self.assertTrue(self.rows("a.csv"))
        self.drawmeter("run", "--", "probe", "exit", "0")
        self.assertEqual(self.drawmeter("unregister")[0].count(b"removed "), 4)
        self.assertEqual(self.registered("HKCU") + self.registered(), [])

    def test_top_shows_a_program_and_ends_it(self):
        console = self.console("top", "--interval", "100ms", "--", "vulkan_scene", "demo",
                               "--frames", "1000000")
        console.shows("world")
        self.assertTrue(temporary_files())
        console.press("s")
        console.shows("Saved")
        console.press("q")
        self.assertEqual(console.status(), 0)
        self.assertNotIn("q:quit", console.text())
        self.assertTrue(self.rows("vulkan_sceneexe-1.csv"))
        # The keeper removes its folder once the program has ended.
        wait_until(lambda: not temporary_files(), temporary_files)

    def test_a_capture_is_read_while_it_is_written(self):
        self.start("run", "-o", "a.csv.zst", "--", "vulkan_scene", "demo", "--frames", "1000000")
        self.await_file("a.csv.zst.json")
        lines = self.folder / "lines"
        with open(lines, "w") as out:
            self.start("top", "--json", "--interval", "100ms", "a.csv.zst", out=out)
        wait_until(lambda: "\n" in lines.read_text())
        self.assertIn("world", json.loads(lines.read_text().split("\n")[0])["groups"][0]["key"])
        self.assertIn(b"world", self.drawmeter("report", "a.csv.zst")[0])
        self.doCleanups()
        wait_until(lambda: not self.registered())

    def test_why_runs_its_experiments(self):
        out, errors = self.drawmeter("why", "--json", "--frames", "1-4", "--", "vulkan_scene",
                                     "draws", "--frames", "1000000")
        self.assertIn("override=pixels", errors)
        self.assertTrue(json.loads(out)["draws"])
        wait_until(lambda: not self.programs(), self.programs)
        wait_until(lambda: not temporary_files(), temporary_files)

    def test_what_is_not_there_says_so_in_a_line(self):
        for command, text in ((["sample", "--counters", "oa"], "Linux"),
                              (["doctor", "--exercise", "gl"], "OpenGL is measured only on Linux")):
            self.assertRegex(self.drawmeter(*command, status=2)[1], f"^drawmeter: .*{text}.*\n$")
        sources = json.loads(self.drawmeter("counters", "--json")[0])["sources"]
        self.assertEqual({one["source"] for one in sources if "Linux" in one.get("reason", "")},
                         {"gl", "intel", "oa", "adreno"})
        self.assertTrue(sources[0]["available"])


class BothSystems(Case):
    def linux(self, *arguments):
        return subprocess.run([LINUX, *arguments], cwd=self.folder, check=True,
                              capture_output=True).stdout

    def assert_same(self, *arguments):
        self.assertEqual(self.drawmeter(*arguments)[0], self.linux(*arguments), arguments)

    def test_both_systems_say_the_same_of_either_ones_capture(self):
        if not LINUX.exists():
            self.skipTest(f"{LINUX} is not built")
        self.drawmeter("run", "-o", "é.csv.zst", "-s", "details,stacks,counters=stats", "--",
                       "vulkan_scene", "demo", "--frames", "8")
        self.linux("run", "-o", "linux.csv", "--", LINUX, "doctor", "--exercise", "0")
        for capture in ("é.csv.zst", "linux.csv"):
            for command in (["report"], ["report", "--json"], ["report", "--html", "-"],
                            ["export", "-o", "-"]):
                self.assert_same(*command, capture)
        self.assert_same("diff", "é.csv.zst", "é.csv.zst", "--markdown")
        self.assert_same("report", "é.csv.zst", "--by", "site")
        shader = json.loads(self.linux("shader", "é.csv.zst", "--json"))["shaders"][0]["hash"]
        self.assertIn(b"OpEntryPoint", self.drawmeter("shader", "é.csv.zst", shader)[0])


class Reports(Case):
    def test_bytes_pass_unchanged_and_files_appear_whole(self):
        capture = (Path(__file__).parents[2] / "report/format1/demo.csv").read_bytes()
        (self.folder / "in").mkdir()
        (self.folder / "in/Ж.csv").write_bytes(capture)
        (self.folder / "🎮.pftrace").write_text("former")
        self.drawmeter("export", windows_path(self.folder / "in/Ж.csv"), "-o", ".\\🎮.pftrace")
        trace = (self.folder / "🎮.pftrace").read_bytes()
        self.assertIn(b"\n", trace)
        self.assertEqual(self.drawmeter("export", "-", "-o", "-", stdin=capture)[0], trace)
        self.drawmeter("export", "-", "-o", "🎮.pftrace", stdin=b"no capture\n", status=2)
        self.assertEqual((self.folder / "🎮.pftrace").read_bytes(), trace)
        self.assertEqual(self.names(), ["in", "🎮.pftrace"])
        _, errors = self.drawmeter("export", "in\\Ж.csv", "-o", "IN/ж.CSV", status=2)
        self.assertIn("is the capture", errors)

    def test_a_console_shows_unicode(self):
        shutil.copy(Path(__file__).parents[2] / "report/format1/demo.csv", self.folder / "Жé.csv")
        console = self.console("report", "--top", "1", "Жé.csv")
        self.assertEqual(console.status(), 0)
        self.assertIn("Жé.csv", console.text())


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    for _, reason in result.skipped:
        print("skipped:", reason)
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)
