#!/usr/bin/env python3
"""Times `drawmeter report --by shader` against mawk on 3 million rows, and on ten times as many.

Needs mawk and GNU time, and 6 GB of space in the temporary folder and in the page cache.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

GAME = Path(__file__).with_name("report_game.py")
AWK_SUM = ('NR > 1 { s[$11 " " $15 " " $16] += $20 } '
           'END { for (k in s) printf "%.3f %s\\n", s[k], k }')


def write_captures(copies_by_path: dict[Path, int]) -> None:
    """Repeats a million rows, with the copy's number in front of its ticks and frames."""
    header, *lines = subprocess.check_output([sys.executable, GAME, "1000"]).splitlines(True)
    cells = (line.split(b",", 3) for line in lines)
    pieces = b"".join(b"@%s,@%s,@%s,%s" % (start.zfill(11), end.zfill(11), frame.zfill(3), rest)
                      for start, end, frame, rest in cells).split(b"@")
    for path, copies in copies_by_path.items():
        with path.open("wb") as out:
            out.write(header)
            out.writelines(str(10 + copy).encode().join(pieces) for copy in range(copies))


class Job:
    def __init__(self, name: str, *command: object, repeats: int = 1) -> None:
        self.name = name
        self.repeats = repeats
        self.command = [str(word) for word in command]
        self.times: list[float] = []
        self.megabytes = 0.0
        self.output = ""

    @property
    def seconds(self) -> float:
        return statistics.mean(self.times)

    def run(self) -> None:
        for _ in range(self.repeats):
            start = time.perf_counter()
            done = subprocess.run(["time", "-f", "%M", *self.command], capture_output=True,
                                  text=True, check=True)
            self.times.append(time.perf_counter() - start)
            self.megabytes = max(self.megabytes, int(done.stderr.split()[-1]) * 1024 / 1e6)
            self.output = done.stdout


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("drawmeter", nargs="?", default="build/release/bin/drawmeter")
    report = [parser.parse_args().drawmeter, "report"]
    with tempfile.TemporaryDirectory() as folder:
        small, large, page = (Path(folder, name) for name in ("3", "30", "page"))
        write_captures({small: 3, large: 30})
        os.sync()
        awk = Job("mawk, 3 M rows", "mawk", "-F,", AWK_SUM, small)
        # As long as the large job in all, since only a short one can fit in a fast spell.
        ours = Job("--by shader, 3 M rows", *report, small, "--by", "shader", "--json", repeats=10)
        tenfold = Job("--by shader, 30 M rows", *report, large, "--by", "shader", "--json")
        one_core = Job("the same on one core", "taskset", "-c", min(os.sched_getaffinity(0)),
                       *ours.command)
        jobs = [awk, ours, one_core, tenfold, Job("overview, 3 M rows", *report, small),
                Job("--html, 3 M rows", *report, small, "--html", page)]
        for job in jobs * 3:
            job.run()
        for job in jobs:
            print(f"{job.name:24}{job.seconds:6.2f} s{job.megabytes:6.0f} MB")
        print(f"the page has {page.stat().st_size / 1e6:.1f} MB")

    theirs = sorted(float(line.split()[0]) for line in awk.output.splitlines())
    sums = sorted(group["total_us"] for group in json.loads(ours.output)["groups"])
    agree = len(sums) == len(theirs) and all(abs(a - b) < 0.01 for a, b in zip(sums, theirs))
    speedup, growth = awk.seconds / ours.seconds, tenfold.seconds / ours.seconds
    print(f"{speedup:.1f} times as fast as mawk, whose sums {'agree' if agree else 'DIFFER'}; ten "
          f"times the rows take {growth:.1f} times as long")
    print(f"{len(os.sched_getaffinity(0))} cores, load average {os.getloadavg()[0]:.1f}")
    return 0 if agree and speedup >= 2 and growth <= 11 and ours.megabytes < 200 else 1


if __name__ == "__main__":
    sys.exit(main())
