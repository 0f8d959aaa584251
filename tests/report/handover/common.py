"""Captures of known content, and the command under test."""

import csv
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
FIRST_TICK = 1_000_000  # A tick is 10 ns.
FIRST_NS = 5_000_000_000  # CLOCK_MONOTONIC at that tick.
DEFAULTS = dict(frame=0, batch=0, renderpass=0, event_count=1, type="draw", count=3, vs="0x0",
                fs="0x0", cs="0x0", idle_us=0, time_us=10, queue=0, flags="", label="", name="",
                target="")
QUEUE = dict(api="vulkan", device="Gpu 9000", driver="Driver 1.2", tick_ns=10,
             clock_pairs=[[FIRST_TICK, FIRST_NS]])


class Case(unittest.TestCase):
    program: str

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def capture(self, name: str, rows: list[dict[str, Any]], **sidecar: Any) -> None:
        """Each row starts `idle_us` after the one before it on its queue."""
        ends: dict[int, int] = {}
        with open(self.folder / name, "w", newline="") as file:
            writer = csv.DictWriter(file, ["draw_start", "draw_end", *(DEFAULTS | rows[0])])
            writer.writeheader()
            for row in (DEFAULTS | row for row in rows):
                start = ends.get(row["queue"], FIRST_TICK) + round(100 * row["idle_us"])
                ends[row["queue"]] = end = start + round(100 * row["time_us"])
                writer.writerow(row | dict(draw_start=start, draw_end=end))
        (self.folder / f"{name}.json").write_text(json.dumps(dict(
            format=1, complete=True, frame_kind="present", mode="draw", queues=[QUEUE],
            program=dict(name="game", pid=42, command=["./game", "--map", "old town"])) | sidecar))

    def run_it(self, *arguments: str, status: int = 0) -> subprocess.CompletedProcess[bytes]:
        result = subprocess.run([self.program, *arguments], cwd=self.folder, capture_output=True)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def output(self, *arguments: str, status: int = 0) -> str:
        return self.run_it(*arguments, status=status).stdout.decode()


def main(program: str, package: str) -> None:
    if not shutil.which(program):
        print(f"skipped: the Debian package {package} is not installed")
        sys.exit(1 if "CI" in os.environ else SKIPPED)
    Case.program = os.path.abspath(sys.argv.pop(1))
    unittest.main()
