#!/usr/bin/env python3
"""Counts how often `drawmeter diff --fail-above` is wrong, on lavapipe, with three captures a side.

Each trial compares a scene with itself, and with the same scene with 25% more draws. A frameless
load has two small submits before each large one. The recipes are those of docs/ci.md; `fifo`
needs the right to use chrt.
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

SIDES = {"equal": 1.0, "slower": 1.25}
SCENES = {"frames": "many_marked", "frameless": "many_frameless"}
RECIPES = ["fifo", "together", "turns"]


def start_capture(args: argparse.Namespace, path: Path, draws: int) -> subprocess.Popen[bytes]:
    lavapipe = ":".join(glob.glob("/usr/share/vulkan/icd.d/lvp_icd.*.json"))
    priority = ["chrt", "--fifo", "1"] if args.recipe == "fifo" else []
    path.parent.mkdir(exist_ok=True)
    return subprocess.Popen(
        [*priority, "taskset", "-c", str(max(os.sched_getaffinity(0))),
         f"{args.build}/bin/drawmeter", "run", "-s", "rt,quiet", "-o", str(path), "--",
         f"{args.build}/tests/apps/vulkan/vulkan_scene", SCENES[args.load], "--draws", str(draws),
         "--frames", str(args.frames)],
        env={**os.environ, "VK_ICD_FILENAMES": lavapipe, "LP_NUM_THREADS": "0"},
        stdout=subprocess.DEVNULL)


def capture_sides(args: argparse.Namespace, base: Path, new: Path, factor: float) -> None:
    for run in range(3):
        first = start_capture(args, base / f"{run}.csv", args.draws)
        if args.recipe == "turns":
            first.wait()
        second = start_capture(args, new / f"{run}.csv", round(args.draws * factor))
        if any([first.wait(), second.wait()]):
            sys.exit("the scene failed")


def diff(build: Path, base: Path, new: Path, limit: str) -> Any:
    done = subprocess.run([str(build / "bin/drawmeter"), "diff", str(base), str(new), "--json",
                           "--fail-above", limit], stdout=subprocess.PIPE)
    return {"failed": done.returncode != 0, **json.loads(done.stdout)["gpu"]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", nargs="?", type=Path, default="build/release")
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--recipe", choices=RECIPES, default=RECIPES[0])
    parser.add_argument("--load", choices=SCENES, default="frames")
    parser.add_argument("--draws", type=int, default=4000)
    parser.add_argument("--frames", type=int, default=30)
    parser.add_argument("--limit", default="5", help="for --fail-above")
    args = parser.parse_args()
    results: dict[str, list[Any]] = {side: [] for side in SIDES}
    for _ in range(args.trials):
        for side, factor in SIDES.items():
            with tempfile.TemporaryDirectory() as folder:
                base, new = Path(folder, "base"), Path(folder, "new")
                capture_sides(args, base, new, factor)
                results[side].append(diff(args.build, base, new, args.limit))
    failed = {side: sum(each["failed"] for each in found) for side, found in results.items()}
    for side, found in results.items():
        changes = [each["percent"] for each in found]
        margin = statistics.median(100 * each["margin_us"] / each["base_us"] for each in found)
        frame = statistics.median(each["base_us"] for each in found)
        print(f"{side}: {failed[side]} of {args.trials} failed; changes from {min(changes):+.1f}% "
              f"to {max(changes):+.1f}%, median {statistics.median(changes):+.1f}%; median margin "
              f"{margin:.1f}% of {frame:.0f} us")
    print(f"{len(os.sched_getaffinity(0))} cores, load average {os.getloadavg()[0]:.1f}")
    allowed = args.trials // 20
    return 0 if failed["equal"] <= allowed and failed["slower"] >= args.trials - allowed else 1


if __name__ == "__main__":
    sys.exit(main())
