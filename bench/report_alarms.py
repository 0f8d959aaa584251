#!/usr/bin/env python3
"""Counts how often `drawmeter diff --fail-above` is wrong, on lavapipe, with three captures a side.

Each trial compares a scene with itself, and with the same scene with 25% more draws.
"""

import argparse
import glob
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

DRAWS = {"base": 4000, "equal": 4000, "slower": 5000}


def capture_sides(build: Path, folder: Path, frames: int) -> None:
    lavapipe = ":".join(glob.glob("/usr/share/vulkan/icd.d/lvp_icd.*.json"))
    # The sides take turns, so that a slow change in the machine reaches them alike.
    for run in range(3):
        for side, draws in DRAWS.items():
            (folder / side).mkdir(exist_ok=True)
            subprocess.run(
                [f"{build}/bin/drawmeter", "run", "-s", "rt", "-o", f"{folder}/{side}/{run}.csv",
                 "--", f"{build}/tests/apps/vulkan/vulkan_scene", "many", "--draws", str(draws),
                 "--frames", str(frames)],
                env={**os.environ, "VK_ICD_FILENAMES": lavapipe}, capture_output=True, check=True)


def diff(build: Path, base: Path, new: Path, limit: str) -> Any:
    done = subprocess.run([str(build / "bin/drawmeter"), "diff", str(base), str(new), "--json",
                           "--fail-above", limit], stdout=subprocess.PIPE)
    return {"failed": done.returncode == 1, **json.loads(done.stdout)["gpu"]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", nargs="?", type=Path, default="build/release")
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--frames", type=int, default=60)
    parser.add_argument("--limit", default="5", help="for --fail-above")
    args = parser.parse_args()
    results: dict[str, list[Any]] = {"equal": [], "slower": []}
    for _ in range(args.trials):
        with tempfile.TemporaryDirectory() as folder:
            capture_sides(args.build, Path(folder), args.frames)
            for side, found in results.items():
                found.append(diff(args.build, Path(folder, "base"), Path(folder, side), args.limit))
    failed = {side: sum(each["failed"] for each in found) for side, found in results.items()}
    for side, found in results.items():
        changes = [each["percent"] for each in found]
        margin = statistics.median(100 * each["margin_us"] / each["base_us"] for each in found)
        print(f"{side}: {failed[side]} of {args.trials} failed; changes from {min(changes):+.1f}% "
              f"to {max(changes):+.1f}%, median {statistics.median(changes):+.1f}%; median margin "
              f"{margin:.1f}%")
    print(f"{len(os.sched_getaffinity(0))} cores, load average {os.getloadavg()[0]:.1f}")
    allowed = args.trials // 20
    return 0 if failed["equal"] <= allowed and failed["slower"] >= args.trials - allowed else 1


if __name__ == "__main__":
    sys.exit(main())
