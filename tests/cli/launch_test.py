"""Launchers, sandboxes, and the ways in which a process lives and ends.

    launch_test.py DRAWMETER GL_LIBRARY LIFE GL_PLUGIN MOCK_DRIVER CLASS

Each event that tests/apps/life is told to run must be in a row, or be counted.
"""
import csv
import json
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from waiting import PATIENCE, wait_until

DRAWMETER, LIBRARY, LIFE, PLUGIN, MOCK_DRIVER = (
    str(Path(path).resolve()) for path in sys.argv[1:6])
PREFIX = Path(DRAWMETER).parents[1]
APIS = ("vk", "gl")


def skip(reason):
    print("skipped:", reason)
    sys.exit(77)


def require(found, package):
    if not found and os.environ.get("CI"):
        sys.exit(f"install {package}")
    if not found:
        skip(f"install {package}")


def is_running(pid):
    try:
        return ") Z" not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


class Case(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder = self.home / "captures"
        self.folder.mkdir()
        self.environment = {
            "PATH": f"{Path(DRAWMETER).parent}:{Path(LIFE).parent}:{os.environ['PATH']}",
            "HOME": str(self.home), "XDG_RUNTIME_DIR": str(self.home), "LP_NUM_THREADS": "1",
            "VK_ICD_FILENAMES": f"/usr/share/vulkan/icd.d/lvp_icd.{platform.machine()}.json",
            "MESA_SHADER_CACHE_DISABLE": "true", "PLUGIN": PLUGIN, "PYTHON": sys.executable,
            "APPS": str(Path(LIFE).parent)}

    def start(self, script, **variables):
        process = subprocess.Popen(
            ["sh", "-c", script], cwd=self.folder, env=self.environment | variables, text=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
            start_new_session=True)
        self.enterContext(process)
        self.addCleanup(lambda: process.poll() is None and os.killpg(process.pid, signal.SIGKILL))
        return process

    def shell(self, script, status=0, **variables):
        process = self.start(script, **variables)
        self.out, self.err = process.communicate(timeout=PATIENCE)
        self.assertEqual(process.returncode, status, self.err)
        return self.err

    def by_hand(self, api, words, options="file=a.csv"):
        """Without `run`, and for Vulkan with nothing preloaded."""
        switch = ({"LD_PRELOAD": LIBRARY} if api == "gl" else
                  {"DRAWMETER_ENABLE": "1", "XDG_DATA_DIRS": str(PREFIX / "share")})
        return self.shell(f"life {api} {words}", DRAWMETER=options, **switch)

    def names(self, pattern="*"):
        return sorted(path.name for path in self.folder.glob(pattern))

    def clear(self):
        for path in self.folder.iterdir():
            path.unlink()

    def sidecar(self, name="a.csv"):
        return json.loads((self.folder / f"{name}.json").read_text())

    def events(self, name="a.csv"):
        with open(self.folder / name) as file:
            return sum(int(row["event_count"]) for row in csv.DictReader(file))

    def expect_whole(self, events, name="a.csv"):
        sidecar = self.sidecar(name)
        self.assertEqual((self.events(name), sidecar["unmeasured"], sidecar["complete"]),
                         (events, {}, True), self.err)


class Endings(Case):
    def test_finished_work_is_in_rows(self):
        for api in APIS:
            for end in ("_exit", "quick_exit", "execle"):
                with self.subTest(api=api, end=end):
                    self.assertIn("3 rows in 3 frames", self.by_hand(api, f"open 3 {end}"))
                    self.expect_whole(3)
            self.assertEqual(self.out, "new\n")

    def test_an_open_row_and_hitch_history_are_settled(self):
        self.by_hand("vk", "open 3 _exit", "file=a.csv,frame,interval=10")
        self.expect_whole(3)
        self.by_hand("vk", "open 3 _exit", "file=a.csv,hitch=1000s")
        self.expect_whole(0)

    def test_measuring_goes_on_after_a_failed_exec_and_a_vfork(self):
        for api in APIS:
            self.by_hand(api, "open 2 bad-exec 2 vfork 2")
            self.expect_whole(6)

    def test_each_exec_has_a_capture(self):
        words = "open 1 exec open 2 exec open 3"
        for start in (lambda: self.by_hand("vk", words),
                      lambda: self.shell(f"drawmeter run -o a.csv life gl {words}")):
            self.clear()
            start()
            pid = self.sidecar()["program"]["pid"]
            for events, name in enumerate(["a.csv", f"a.{pid}.csv", f"a.{pid}-2.csv"], 1):
                self.expect_whole(events, name)

    def test_another_interposer_still_sees_exec(self):
        self.shell("LD_PRELOAD=$APPS/liblife_exec_watcher.so life vk exec", status=8)
        self.shell(f"LD_PRELOAD={LIBRARY}:$APPS/liblife_exec_watcher.so life vk exec", status=8)

    def test_constructors_keep_their_order(self):
        """Standing in for _exit, or for a plug-in's GL, reaches into libraries that are loading."""
        host = "$PYTHON -c 'import ctypes, os; ctypes.CDLL(\"libvulkan.so.1\"); " \
               "ctypes.CDLL(os.environ[\"APPS\"] + \"/liblife_last.so\", {})'"
        self.shell(host.format(0), DRAWMETER_ENABLE="1", XDG_DATA_DIRS=str(PREFIX / "share"))
        self.shell("drawmeter run -- " + host.format("os.RTLD_DEEPBIND"))

    def test_a_signal_handler_may_exit(self):
        for api in APIS * 2:
            self.shell(f"drawmeter run -s quiet -o a.csv life {api} open 5 handler")
            self.assertGreaterEqual(self.events() + sum(self.sidecar()["unmeasured"].values()), 5)

    def test_run_counts_what_a_sudden_end_loses(self):
        for api, events, end in (("vk", 20, "syscall"), ("gl", 19, "syscall"), ("vk", 1, "kill")):
            with self.subTest(api=api, end=end):
                self.shell(f"exec drawmeter run -o a.csv life {api} open {events} {end}",
                           -signal.SIGKILL if end == "kill" else 0)
                lost = self.sidecar()["unmeasured"].get("sudden_end", 0)
                self.assertEqual(self.events() + lost, events)
                self.assertEqual(self.sidecar()["rows"], self.events())
                self.assertEqual("bare exit system call" in self.err, lost > 0)
                self.assertNotIn("check that it reached", self.err)

    def test_a_capture_that_has_its_frames_is_complete(self):
        for api in APIS:
            self.clear()
            process = self.start(f"exec drawmeter run -s count=2 -o a.csv life {api} open 5 wait")
            wait_until(lambda: self.names("*.json") and self.sidecar()["complete"])
            process.terminate()
            self.err = process.communicate()[1]
            self.assertNotIn("not complete", self.err)
            self.expect_whole(2)


class Workers(Case):
    def expect_workers(self, name_of):
        first, second = map(int, self.out.split())
        for pid, events in ((first, 2), (second, 3)):
            self.expect_whole(events, name_of(pid))
            self.assertEqual(self.sidecar(name_of(pid))["program"]["pid"], pid)
        self.assertNotIn("submitted no draw", self.err)

    def test_whatever_the_parent_did(self):
        for api, before in (("vk", "instance"), ("vk", "open close"), ("vk", "open 1 close"),
                            ("gl", "open close"), ("gl", "open 1 close")):
            with self.subTest(api=api, before=before):
                self.clear()
                self.shell(f"drawmeter run -o %p.csv life {api} {before} "
                           "fork open 2 join fork open 3 join")
                self.expect_workers(lambda pid: f"{pid}.csv")
                self.assertEqual(len(self.names("*.csv")), 2 + ("1" in before))

    def test_beside_the_parents_own_device(self):
        """Lavapipe's threads do not survive a fork."""
        self.shell("drawmeter run -o %p.csv life vk open 1 fork open 2 join fork open 3 join 4",
                   VK_ICD_FILENAMES=MOCK_DRIVER)
        self.expect_workers(lambda pid: f"{pid}.csv")
        self.assertEqual(sorted(map(self.events, self.names("*.csv"))), [2, 3, 5])

    def test_work_on_the_parents_device_is_mentioned(self):
        """The child cannot wait for it: the driver's threads are gone."""
        drivers = {"VK_ICD_FILENAMES": MOCK_DRIVER, "GALLIUM_DRIVER": "softpipe"}
        for api in APIS:
            self.shell(f"drawmeter run life {api} open fork submit _exit join", **drivers)
            self.assertRegex(self.err, "nothing was measured: .* its parent's device or context")
            self.shell(f"drawmeter run life {api} open fork open 2 join 1", **drivers)
            self.assertNotIn("its parent's", self.err)

    def test_without_run_none_replaces_another(self):
        self.by_hand("vk", "open close fork open 2 join fork open 3 join")
        self.expect_workers(lambda pid: f"a.{pid}.csv")
        self.assertEqual(len(self.names("*.csv")), 2)

    def test_a_probe_does_not_take_the_name(self):
        self.shell("drawmeter run -o a.csv sh -c 'life vk open close; life vk open 2'")
        self.expect_whole(2)
        self.assertEqual(self.names("*.csv"), ["a.csv"])


class Causes(Case):
    def expect_cause(self, command, cause):
        last = self.shell(f"drawmeter run {command}").splitlines()[-1]
        self.assertRegex(last, f"nothing was measured: .*{cause}")
        self.assertEqual("no work" in last, "no work" in cause)

    def test_rewritten_arguments(self):
        self.shell("drawmeter run -s process=life life vk title --dir=/a/b open 1")
        self.assertEqual(self.sidecar("life.csv")["program"]["command"],
                         ["life", "vk", "title", "--dir=/a/b", "open", "1"])
        self.shell(r"drawmeter run life gl shift 'C:\A b\My Game.exe' open 1")
        self.assertEqual(self.sidecar("My Game.exe.csv")["program"]["command"],
                         [r"C:\A b\My Game.exe", "open", "1"])
        said = self.suggestions("My Game.exe.csv")
        for option in ("isolate", "details"):
            self.assertIn(rf"-s {option} -- life gl shift 'C:\A b\My Game.exe' open 1", said)
        self.by_hand("vk", "open 1 ''")
        self.assertEqual(self.sidecar()["program"]["command"], ["life", "vk", "open", "1", ""])

    def suggestions(self, name):
        """Only a tiled row with a shader brings them."""
        path = self.folder / name
        rows = list(csv.reader(path.read_text().splitlines()))
        rows[1][rows[0].index("flags")] = "tiled"
        rows[1][rows[0].index("fs")] = "0xabc1"
        with path.open("w") as file:
            csv.writer(file).writerows(rows)
        self.shell(f"drawmeter report '{name}'; drawmeter shader '{name}' 0xabc1")
        return " ".join(self.out.split())

    def test_a_script_may_replace_the_search_paths(self):
        spawn = "$PYTHON -c 'import os, sys; os.waitpid(os.posix_spawnp(\"life\", sys.argv[1:], " \
                "dict(os.environ, LD_PRELOAD=\"\")), 0)' life"
        for api, launcher in (("gl", "env LD_PRELOAD=libm.so.6 life"), ("gl", spawn),
                              ("vk", "env -u LD_PRELOAD XDG_DATA_DIRS=/usr/share life")):
            self.shell(f"drawmeter run -o a.csv -- {launcher} {api} open 2")
            self.expect_whole(2)
            self.clear()
        self.shell("drawmeter run -- env -u XDG_DATA_DIRS LD_PRELOAD=libm.so.6 "
                   "printenv LD_PRELOAD XDG_DATA_DIRS")
        self.assertRegex(self.out, r"_gl.so:libm.so.6\n.*/share:/usr/local/share:/usr/share\n")

    def test_a_script_may_insist_on_its_search_path(self):
        for name, api in (("LD_PRELOAD", "gl"), ("XDG_DATA_DIRS", "vk")):
            (self.home / "start").write_text(
                f'[ "${name}" = libm.so.6 ] || {name}=libm.so.6 exec sh "$0"\n'
                f"exec life {api} open 1\n")
            self.expect_cause("-- sh ~/start", f"our variable {name} removed or replaced")

    def test_each_cause_is_named(self):
        self.expect_cause("-- env -i $(command -v life) gl open 1",
                          "'env' started 'life' with our variable DRAWMETER removed")
        self.expect_cause("-- env -u DRAWMETER_ENABLE life vk open 1", "DRAWMETER_ENABLE removed")
        self.expect_cause("-s process=typo life vk open 1", "process=typo matches none .*: 'life'")
        self.expect_cause("drawmeter run -o inner.csv life vk open 1", "inner .*/inner.csv")
        self.expect_cause("-- sh -c '/sbin/ldconfig --version'", "not loaded into 'ldconfig'")
        self.expect_cause("-- /sbin/ldconfig --version", "not loaded into the program")
        self.expect_cause("-s control=/dev/null life vk open 1", "not a FIFO")
        self.expect_cause("life vk open close", "gave Vulkan or GL no work")
        self.assertIn("'life' is not measured", self.by_hand("vk", "open 1", "process=typo"))

    def test_a_deeply_bound_plugin(self):
        host = "$PYTHON -c 'import ctypes, os; plugin = ctypes.CDLL(os.environ[\"PLUGIN\"], {}){}'"
        for binding in ("os.RTLD_NOW", "os.RTLD_LAZY"):
            self.shell("drawmeter run -o a.csv -- " + host.format(
                f"os.RTLD_DEEPBIND | {binding}", "; plugin.clear_by_each_route()"))
            self.expect_whole(4)
            self.clear()
        self.shell("drawmeter run -o a.csv -- " + host.format("os.RTLD_DEEPBIND", ""),
                   PLUGIN_DRAWS_AT_LOAD="1")
        self.expect_whole(4)

    def test_osmesa(self):
        require(list(Path("/usr/lib").glob("*/libOSMesa.so.8")), "libosmesa6")
        self.expect_cause("$PYTHON -c 'import ctypes; ctypes.CDLL(\"libOSMesa.so.8\")'", "OSMesa")


class Launchers(Case):
    def test_a_signal_arrives_once(self):
        for prefix, send in (("", os.killpg), ("", os.kill), ("setsid", os.killpg)):
            process = self.start(f"exec drawmeter run {prefix} life vk signals")
            process.stdout.readline()
            send(process.pid, signal.SIGTERM)
            process.stdout.readline()
            # `run` deals with one signal after the other.
            status = Path(f"/proc/{process.pid}/status")
            wait_until(lambda: re.search(r"ShdPnd:\s0+\n", status.read_text()))
            process.send_signal(signal.SIGUSR1)
            self.assertEqual(process.communicate()[0], "1\n")

    def test_a_kill_leaves_nothing(self):
        for send in (os.kill, os.killpg):
            (self.folder / "a.csv").write_text("former")
            process = self.start("exec drawmeter run -o a.csv sh -c 'echo $$; exec sleep 1000'")
            program = int(process.stdout.readline())
            send(process.pid, signal.SIGKILL)
            wait_until(lambda: self.names() == ["a.csv.old"] and not is_running(program))

    def test_only_a_dead_runs_list_is_removed(self):
        process = self.start("exec drawmeter run life vk wait")
        process.stdout.readline()
        live = self.names()
        (self.folder / ".drawmeter-run-dead").write_text("r 999999999 0 \0")
        self.shell("drawmeter run true")
        self.assertEqual((len(live), self.names()), (1, live))

    def test_an_interrupted_export_leaves_nothing(self):
        self.by_hand("vk", "open 2")
        header, row, _ = (self.folder / "a.csv").read_text().splitlines(keepends=True)
        self.clear()
        for number in (signal.SIGINT, signal.SIGKILL):
            process = self.start("exec env --default-signal drawmeter export - -o a.pftrace")
            process.stdin.write(header + row * 100000)
            process.stdin.flush()
            wait_until(lambda: any(str(path.readlink()).startswith(f"{self.folder}/")
                                   for path in Path(f"/proc/{process.pid}/fd").iterdir()))
            process.send_signal(number)
            self.assertEqual(process.wait(), -number)
            wait_until(lambda: not self.names())

    def outlive_run(self, script):
        """Returns what `run` has said. The script's last process is then waiting for a line."""
        process = self.start(f"exec 3<&0; drawmeter run -o a.csv sh -c '{script}' 2>err; echo over")
        while process.stdout.readline() != "over\n":
            pass
        said = (self.folder / "err").read_text()
        process.communicate("\n")
        self.err = (self.folder / "err").read_text()
        return said

    def test_a_game_in_the_background_is_named(self):
        said = self.outlive_run(
            "life vk open 2 wait 1 <&3 & until [ -s a.csv.json ]; do sleep .05; done")
        pid = self.sidecar()["program"]["pid"]
        self.assertIn(f"'life' (pid {pid}) still runs, and writes a.csv", said)
        self.expect_whole(3)

    def test_a_late_process_replaces_nothing(self):
        said = self.outlive_run(
            "life vk open 2; mkfifo up; life vk wait open 3 <&3 >up & read _ <up")
        pid, name = re.search(r"left 'life' \(pid (\d+)\) running.* will be (\S+);", said).groups()
        self.assertEqual(name, f"a.{pid}.csv")
        wait_until(lambda: not is_running(pid))
        self.expect_whole(2)
        self.expect_whole(3, name)

    def test_wait(self):
        process = self.start("exec 3<&0; drawmeter run --wait -o a.csv "
                             "sh -c 'life vk wait open 3 <&3 & exit 5'")
        self.assertIn("waiting for", process.stderr.readline())
        self.err = process.communicate("\n")[1]
        self.assertEqual(process.returncode, 5)
        self.assertIn("drawmeter report a.csv", self.err)
        self.expect_whole(3)

    def test_wait_outlasts_a_signal_that_is_ignored(self):
        """Any other ends the wait 2 s later."""
        process = self.start("exec 3<&0; exec nohup drawmeter run --wait -o a.csv "
                             "sh -c '{ read _; sleep 2.2; life vk open 3; } <&3 &'")
        self.assertIn("waiting for", process.stderr.readline())
        process.send_signal(signal.SIGHUP)
        self.assertIn("drawmeter report a.csv", process.communicate("\n")[1])

    def test_a_stale_capture_cannot_pass(self):
        self.shell("drawmeter run -o a.csv life vk open 9; cp a.csv base.csv")
        self.assertIn("is now a.csv.old", self.shell("drawmeter run -o a.csv true"))
        self.shell("drawmeter diff base.csv a.csv --fail-above 5", status=2)
        self.expect_whole(9, "a.csv.old")

    def test_a_removed_capture_is_lost(self):
        self.shell("mkdir out; drawmeter run -o out/a.csv sh -c 'life vk open 1; rm -r out'")
        self.assertIn("the capture out/a.csv is lost", self.err)


class Sandboxes(Case):
    def setUp(self):
        super().setUp()
        require(shutil.which("bwrap"), "bubblewrap")
        if subprocess.run(["bwrap", "--unshare-user", "--bind", "/", "/", "true"]).returncode:
            skip("user namespaces are not allowed")

    def test_a_container_with_a_usr_of_its_own(self):
        box = (f"bwrap --unshare-pid --ro-bind /usr /usr --ro-bind /etc /etc --proc /proc "
               f"--dev /dev --symlink usr/lib /lib --symlink usr/lib64 /lib64 "
               f"--ro-bind {LIFE} /life")
        shared = f"--ro-bind {PREFIX} {PREFIX} --bind {self.folder} {self.folder}"
        for api in APIS:
            self.shell(f"drawmeter run -o a.csv -- {box} {shared} /life {api} open 2")
            self.expect_whole(2)
            self.clear()
        self.assertNotIn("no work", self.shell(f"drawmeter run -- {box} /life vk open 2"))
        self.assertIn("'bwrap' may have started a container", self.err)
        self.shell(f"drawmeter run -- {box} /life vk open 2 kill", status=128 + signal.SIGKILL)
        self.assertIn("'bwrap' may have started a container", self.err)

        process = self.start(
            f"exec 3<&0; drawmeter run -o a.csv -- sh -c '{box} {shared} /life vk open 2 wait <&3 &"
            " until [ -s a.csv.json ]; do sleep .05; done'")
        self.assertIn("'life' still runs", process.stderr.readline())
        process.communicate("\n")

    def install_app(self):
        """Its runtime has little but a C library. The drivers are the host's."""
        require(shutil.which("flatpak"), "flatpak")
        libraries = f"/run/host/usr/lib/{platform.machine()}-linux-gnu"
        self.shell(f"""set -e; cd; mkdir -p rt/files rt/usr/bin rt/usr/etc app/files/bin app/export
            mkdir -p repo/objects repo/tmp repo/state
            mkdir -p repo/refs/heads repo/refs/remotes repo/refs/mirrors
            printf '[core]\\nrepo_version=1\\nmode=bare-user-only\\n' >repo/config
            cp /usr/bin/env /bin/ls /sbin/ldconfig rt/usr/bin; cp {LIFE} app/files/bin
            for file in $(ldd /usr/bin/env | grep -o '/[^ ]*'); do
              install -D $file rt/usr/${{file#/usr}}; done
            sed 's,/usr/lib,/run/host/usr/lib,' $VK_ICD_FILENAMES >app/files/icd.json
            printf '[Runtime]\\nname=org.test.Platform\\n' >rt/metadata
            printf '%s\\n' [Application] name=org.test.Life command=life \\
              runtime=org.test.Platform/$(flatpak --default-arch)/master \\
              [Context] filesystems=host-os:ro [Environment] LD_PRELOAD=libm.so.6 \\
              XDG_DATA_DIRS=/app/own LD_LIBRARY_PATH={libraries} \\
              LIBGL_DRIVERS_PATH={libraries}/dri VK_ICD_FILENAMES=/app/icd.json \\
              __EGL_VENDOR_LIBRARY_DIRS=/run/host/usr/share/glvnd/egl_vendor.d >app/metadata
            flatpak build-export --runtime repo rt; flatpak build-export repo app
            flatpak remote-add --user --no-gpg-verify local "$PWD/repo"
            flatpak install --user -y --noninteractive local org.test.Platform org.test.Life""")

    def test_flatpak(self):
        self.install_app()
        for api in APIS:
            self.shell(f"drawmeter run -- flatpak run org.test.Life {api} open 3 _exit")
            self.expect_whole(3, "life.csv")
        self.assertEqual(self.sidecar("life.csv")["program"]["launch"][:2], ["flatpak", "run"])
        self.assertEqual(self.sidecar("life.csv")["queues"][0]["api"], "gl")

        self.shell("drawmeter top --json -- flatpak run org.test.Life vk open 9")
        self.assertTrue(json.loads(self.out.splitlines()[-1])["groups"])

        # Only its rows can tell that the program does nothing but fill a buffer.
        self.shell("drawmeter why --frames 1-2 -- flatpak run org.test.Life vk open 9", status=2)
        self.assertIn("frames 1-2 have no draw or dispatch", self.err)

        self.shell("drawmeter run -- flatpak run --command=env org.test.Life")
        self.assertRegex(self.out, r"\nLD_PRELOAD=.*_gl.so:libm.so.6\n")
        self.assertRegex(self.out, r"\nXDG_DATA_DIRS=.*/share:/app/own\n")
        (self.home / "private").touch()
        self.shell(f"drawmeter run -- flatpak run --command=ls org.test.Life -R {PREFIX} ~")
        self.assertNotRegex(self.out, r"(?m)^(private|bin|drawmeter\.1)$")

        self.shell("drawmeter run -- sh -c 'flatpak run org.test.Life vk open 1'")
        self.assertIn("before `flatpak run`", self.err)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[6:]])
