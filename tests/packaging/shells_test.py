"""Presses Tab in real shells, and reads the manual page: shells_test.py PREFIX"""

import os
import pty
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PREFIX = Path(sys.argv.pop(1))
SETUP = {
    "bash": ". /usr/share/bash-completion/bash_completion",
    "zsh": f"fpath+=({PREFIX}/share/zsh/site-functions); autoload compinit; compinit -uD; "
           "bindkey -e",
}
# What is typed before Tab, and what the line is after it.
COMPLETIONS = {
    "rep": "report",
    "report ga": "report game.csv",
    "report game.csv --ht": "report game.csv --html",
    "report game.csv --by sh": "report game.csv --by shader",
    "diff game.csv game.csv --fail": "diff game.csv game.csv --fail-above",
    "export game.csv -o ga": "export game.csv -o game.csv",
    "top ga": "top game.csv",
    "top -s rt -- drawmet": "top -s rt -- drawmeter",
    "run --se": "run --set",
    "run -s isol": "run -s isolate",
    "run -s start=3,hit": "run -s start=3,hitch=",
    "run -s start=3 -- drawmet": "run -s start=3 -- drawmeter",
    "run drawmeter expo": "run drawmeter export",
}


def completed_by(shell: str, folder: str) -> list[str]:
    lines = "".join(f"drawmeter {typed}\t\x01echo >>lines \n" for typed in COMPLETIONS)
    ours, theirs = pty.openpty()
    environment = {"PATH": f"{PREFIX}/bin:/usr/bin:/bin", "HOME": folder, "TERM": "vt100",
                   "XDG_DATA_DIRS": f"{PREFIX}/share"}
    with subprocess.Popen([shell, "--norc" if shell == "bash" else "-f"], cwd=folder,
                          env=environment, stdin=theirs, stdout=theirs, stderr=theirs,
                          start_new_session=True):
        os.close(theirs)
        os.write(ours, f"{SETUP[shell]}\n{lines}exit\n".encode())
        try:
            while os.read(ours, 4096):
                pass
        except OSError:
            pass  # The shell has ended.
    return Path(folder, "lines").read_text().splitlines()


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, env=os.environ | {"MANWIDTH": "400"}).stdout


class Shells(unittest.TestCase):
    def expect_completions(self, shell: str) -> None:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "game.csv").touch()
            self.assertEqual([line.rstrip(",") for line in completed_by(shell, folder)],
                             [f"drawmeter {line}" for line in COMPLETIONS.values()])

    def test_bash(self) -> None:
        self.expect_completions("bash")

    def test_zsh(self) -> None:
        self.expect_completions("zsh")

    def test_the_manual_page_has_all_that_the_help_has(self) -> None:
        page = output_of("man", "--warnings", "-l", PREFIX / "share/man/man1/drawmeter.1")
        self.assertNotIn("warning", page)
        drawmeter = PREFIX / "bin/drawmeter"
        commands = re.findall(r"^  (\w+)  ", output_of(drawmeter, "--help"), re.MULTILINE)
        self.assertIn("report", commands)
        for command in commands:
            for option in re.findall(r"--[a-z-]+", output_of(drawmeter, command, "--help")):
                self.assertIn(option, page)
        for line in output_of(drawmeter, "run", "-s", "help").splitlines():
            self.assertIn(" ".join(line.split()), " ".join(page.split()))


if __name__ == "__main__":
    if not (shutil.which("zsh") and shutil.which("man") and Path(SETUP["bash"][2:]).exists()):
        print("skipped: install bash-completion, man-db and zsh")
        sys.exit(1 if "CI" in os.environ else 77)
    unittest.main()
