#!/usr/bin/env python3
"""Measures what drawmeter costs, and prints the tables of docs/performance.md."""

import argparse
import csv
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

Figures = dict[str, float]
Round = dict[str, Figures]


@dataclass(frozen=True)
class Variant:
    """One way to run a load. In a value, @ stands for a file of its own."""

    load: dict[str, int] = field(default_factory=dict)
    options: str | None = None  # drawmeter's; None runs without it.
    environment: dict[str, str] = field(default_factory=dict)
    program: str = "vulkan_load"

    def with_load(self, **load: int) -> "Variant":
        return replace(self, load=self.load | load)


PLAIN = Variant()
FLOOR = Variant({"floor": 1})
DRAW = Variant(options="draw,file=@")
FRAME = Variant(options="frame,file=@")
IDLE = Variant(options="draw,control=@,file=/dev/null")
HITCH = Variant(options="draw,hitch=100s,file=@")
EVERY = Variant(options="draw,every=30,file=@")
MESA = Variant(environment={"INTEL_MEASURE": "draw,file=@"})


class Bench:
    def __init__(self, build: Path, scratch: Path, rounds: int, frames: int) -> None:
        self.build, self.scratch, self.rounds, self.frames = build, scratch, rounds, frames
        self.simulated = True
        self.device = ""

    def file_of(self, name: str) -> Path:
        return self.scratch / re.sub(r"\W", "_", name)

    def start(self, name: str, variant: Variant, cores: set[int]) -> "subprocess.Popen[str]":
        load = {"frames": self.frames} | variant.load
        command = [str(self.build / "bench" / variant.program)]
        command += [f"{key}={value}" for key, value in load.items()]
        environment = dict(variant.environment)
        if variant.options is not None:
            environment |= {"DRAWMETER": f"quiet,{variant.options}", "DRAWMETER_ENABLE": "1",
                            "XDG_DATA_DIRS": f"{self.build}/share:/usr/local/share:/usr/share"}
            if variant.program == "gl_load":
                environment["LD_PRELOAD"] = str(self.build / "lib/libdrawmeter_gl.so")
        if self.simulated:
            command.insert(0, str(self.build / "tests/rigs/i915_sim/run"))
        self.file_of(name).unlink(missing_ok=True)
        environment = {key: value.replace("@", str(self.file_of(name)))
                       for key, value in environment.items()}
        return subprocess.Popen(
            command, env={"XDG_RUNTIME_DIR": str(self.scratch)} | os.environ | environment,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
            preexec_fn=lambda: os.sched_setaffinity(0, cores))

    def finish(self, name: str, process: "subprocess.Popen[str]") -> Figures:
        output, errors = process.communicate()
        if process.returncode != 0:
            sys.exit(f"bench: '{name}' failed: {errors}")
        figures = json.loads(output.splitlines()[-1])
        self.device = figures.pop("device")
        # A profiler that drops rows would look cheap.
        sidecar = Path(f"{self.file_of(name)}.json")
        counts = json.loads(sidecar.read_text()) if sidecar.exists() else {}
        if counts.get("unmeasured") or counts.get("calls_dropped"):
            sys.exit(f"bench: '{name}' left events unmeasured, or dropped calls")
        return dict(figures)

    def alone(self, name: str, variant: Variant) -> Figures:
        return self.finish(name, self.start(name, variant, os.sched_getaffinity(0)))

    def in_turn(self, variants: dict[str, Variant]) -> list[Round]:
        return [{name: self.alone(name, variant) for name, variant in variants.items()}
                for _ in range(self.rounds)]

    def together(self, variants: dict[str, Variant]) -> list[Round]:
        """All at once on one core, so that a change in the machine's speed touches all alike."""
        core = {max(os.sched_getaffinity(0))}
        rounds = []
        for _ in range(self.rounds):
            running = {name: self.start(name, one, core) for name, one in variants.items()}
            rounds.append({name: self.finish(name, one) for name, one in running.items()})
        return rounds

    def rows(self, name: str) -> Iterator[dict[str, str]]:
        with self.file_of(name).open() as capture:
            yield from csv.DictReader(capture)


def heading(title: str, *columns: str) -> None:
    print(f"\n| {title} | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}", flush=True)


def spread(rounds: list[Round], figure: Callable[[Round], float], digits: int = 2) -> str:
    values = [figure(one) for one in rounds]
    median, least, most = (f"{value:.{digits}f}" for value in
                           (statistics.median(values), min(values), max(values)))
    return f"{median} ({least}-{most})"


def estimate(rounds: list[Round], figure: Callable[[Round], float]) -> str:
    """The median, and the values between which the true one lies with about 95% confidence."""
    values = sorted(figure(one) for one in rounds)
    outside = max(0, int(len(values) / 2 - len(values) ** 0.5))
    return (f"{statistics.median(values):.1f} "
            f"({values[outside]:.1f} to {values[-1 - outside]:.1f})")


def ratio(rounds: list[Round], name: str, base: str, key: str = "cpu_ns") -> str:
    return spread(rounds, lambda one: one[name][key] / one[base][key])


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def cheaper_ways(rounds: list[Round]) -> None:
    row("`draw,hitch=` with no hitch / floor", ratio(rounds, "hitch", "floor"), "1.05")
    row("`draw,every=30` / plain", ratio(rounds, "every", "plain"), "1.10")
    row("`frame` / plain", ratio(rounds, "frame", "plain"), "1.04")
    row("armed but idle / plain", ratio(rounds, "idle", "plain"), "1.02")


def cpu_cost(bench: Bench) -> None:
    rounds = bench.together({
        "plain": PLAIN, "again": PLAIN, "floor": FLOOR, "draw": DRAW, "frame": FRAME, "mesa": MESA,
        "idle": IDLE, "hitch": HITCH, "every": EVERY})

    def added(one: Round, name: str) -> float:
        return one[name]["cpu_ns"] - one["plain"]["cpu_ns"]

    def per_draw(one: Round) -> float:
        return added(one, "draw") / bench.frames / 2000

    heading(f"Vulkan on {bench.device}", "Median (range)", "Target")
    row("plain / plain, as a check", ratio(rounds, "again", "plain"), "1")
    row("floor / plain", ratio(rounds, "floor", "plain"), "")
    row("INTEL_MEASURE / plain", ratio(rounds, "mesa", "plain"), "")
    row("`draw` / plain", ratio(rounds, "draw", "plain"), "")
    row("`draw` / floor", ratio(rounds, "draw", "floor"), "1.10")
    row("what `draw` adds / what INTEL_MEASURE adds",
        spread(rounds, lambda one: added(one, "draw") / added(one, "mesa")), "0.18")
    row("what `draw` adds to a draw, ns", spread(rounds, per_draw, 0), "")
    row("`draw` / floor, recording alone", ratio(rounds, "draw", "floor", "recording_ns"), "")
    cheaper_ways(rounds)


def gl_cost(bench: Bench) -> None:
    variants = {"plain": PLAIN, "floor": FLOOR, "draw": DRAW, "mesa": MESA, "hitch": HITCH,
                "every": EVERY, "frame": FRAME, "idle": IDLE}
    rounds = bench.together({
        name: replace(one, program="gl_load").with_load(
            frames=bench.frames // 8 if one is MESA else bench.frames)
        for name, one in variants.items()})
    for one in rounds:
        one["mesa"]["cpu_ns"] *= bench.frames / (bench.frames // 8)
    heading(f"OpenGL on {bench.device}", "Median (range)", "Target")
    row("floor / plain", ratio(rounds, "floor", "plain"), "")
    row("INTEL_MEASURE / plain", ratio(rounds, "mesa", "plain"), "")
    row("`draw` / floor", ratio(rounds, "draw", "floor"), "1.10")
    row("`draw` / plain", ratio(rounds, "draw", "plain"), "")
    row("`draw` / INTEL_MEASURE", ratio(rounds, "draw", "mesa"), "below 1")
    cheaper_ways(rounds)


def calls_cost(bench: Bench) -> None:
    """In `frame` mode, whose own cost and noise are least; the calls are the same in any mode."""
    gl = Variant({"frames": bench.frames}, program="gl_load")
    loads = {
        "Vulkan, 2,000 draws a frame": PLAIN.with_load(frames=2 * bench.frames),
        "Vulkan, submits of 2 draws, each a frame":
            PLAIN.with_load(submits=1000, frames=bench.frames // 25),
        "GL, 2,000 draws": gl,
        "GL, 2,000 uploads of 64 bytes, each just before the draw that reads it":
            gl.with_load(uploads=2000, in_turn=1, frames=bench.frames // 10),
        "GL, the same uploads, all ahead of the draws": gl.with_load(uploads=2000),
        "GL, the same uploads and one draw": gl.with_load(uploads=2000, draws=1)}

    def added(one: Round) -> float:
        return 100 * (one["calls"]["cpu_ns"] - one["nocalls"]["cpu_ns"]) / one["plain"]["cpu_ns"]

    heading("What the calls add to `nocalls`", "% of the plain program's CPU time", "Target")
    for title, plain in loads.items():
        row(title, estimate(bench.together({
            "plain": plain, "calls": replace(plain, options="frame,file=@"),
            "nocalls": replace(plain, options="frame,nocalls,file=@")}), added), "2")


def scaling(bench: Bench) -> None:
    """Each variant makes the same number of draws, so a ratio is one of the cost per draw."""
    tenth, tiny = bench.frames // 10, bench.frames // 25
    rounds = bench.together({
        "draw": DRAW, "draws": DRAW.with_load(draws=20000, frames=tenth),
        "buffers": DRAW.with_load(draws=20000, submits=10, frames=tenth),
        "tiny": DRAW.with_load(submits=1000, frames=tiny),
        "tiny floor": FLOOR.with_load(submits=1000, frames=tiny)})
    # Threads can only get in each other's way if they run at once, so these are not pinned.
    one, two = {"draws": 4000, "submits": 2}, {"draws": 4000, "threads": 2}
    threads = bench.in_turn({
        f"{name} {count}": variant.with_load(frames=bench.frames // 2, **load)
        for name, variant in {"draw": DRAW, "floor": FLOOR}.items()
        for count, load in {"one": one, "two": two}.items()})
    heading("Cost per draw in `draw` mode", "Median (range)", "Target")
    row("10 x the draws a frame / as above", ratio(rounds, "draws", "draw"), "1")
    row("10 x the command buffers and submits / as above", ratio(rounds, "buffers", "draw"), "1")
    row("1,000 submits of 2 draws a frame / their floor",
        ratio(rounds, "tiny", "tiny floor"), "1.15")
    for title, load in {"prerecorded buffers": {"prerecorded": 1},
                        "secondaries on 4 threads": {"secondary": 1, "threads": 4}}.items():
        both = bench.together({"draw": DRAW.with_load(**load), "floor": FLOOR.with_load(**load)})
        row(f"{title} / their floor", ratio(both, "draw", "floor"), "")
    row("two recording threads / one, recording alone",
        ratio(threads, "draw two", "draw one", "recording_ns"), "1.10")
    row("the same for the floor", ratio(threads, "floor two", "floor one", "recording_ns"), "")


def memory(bench: Bench) -> None:
    def added_bytes(**load: int) -> float:
        measured = bench.alone("draw", Variant({"warm_up": 0} | load, "draw,file=/dev/null"))
        plain = bench.alone("plain", Variant({"warm_up": 0} | load))
        return (measured["peak_kb"] - plain["peak_kb"]) * 1024

    def growth(load: dict[str, int], more: dict[str, int]) -> float:
        return added_bytes(**load | more) - added_bytes(**load)

    per_event = growth({"frames": 1, "draws": 100_000}, {"draws": 600_000}) / 500_000
    per_buffer = growth({"frames": 1, "draws": 1000, "submits": 1000},
                        {"draws": 6000, "submits": 6000}) / 5000
    over_time = growth({"frames": 10_000, "draws": 20}, {"frames": 100_000})
    heading("Peak memory above the plain program's", "Measured", "Target")
    row("an event in flight, the driver's share included, bytes", f"{per_event:.0f}", "200")
    row("a command buffer with one draw, bytes", f"{per_buffer:.0f}", "")
    row("growth from 10,000 to 100,000 frames, kB", f"{over_time / 1024:.0f}", "none")


def gpu_commands(bench: Bench) -> None:
    """From the difference between two lengths of run, which leaves out the start and the end."""
    kinds = ("stamp", "store", "stall", "batch")

    def counts(variant: Variant, frames: int) -> Counter[str]:
        tracing = {"I915_SIM_TRACE": str(bench.file_of("trace")), "I915_SIM_TRACE_WRITES": "1"}
        bench.file_of("trace").unlink(missing_ok=True)
        traced = replace(variant, environment=variant.environment | tracing)
        bench.alone("traced", traced.with_load(frames=frames))
        return Counter(one["kind"] for one in bench.rows("trace"))

    def per_frame(variant: Variant) -> dict[str, int]:
        long, short = counts(variant, 8), counts(variant, 4)
        return {kind: (long[kind] - short[kind]) // 4 for kind in kinds}

    plain = per_frame(PLAIN)
    heading("Added to a frame on the GPU", "Stamps", "Other writes", "Stalls", "Submits")
    for name, variant in {"floor": FLOOR, "INTEL_MEASURE": MESA, "`draw`": DRAW, "`frame`": FRAME,
                          "armed but idle": IDLE}.items():
        measured = per_frame(variant)
        row(name, *(str(measured[kind] - plain[kind]) for kind in kinds))


def agreement(bench: Bench) -> None:
    """Frame time by the wall clock, and our sums against the program's own stamps."""
    modes = ["frame", "batch", "rt", "shader", "draw", "draw,isolate"]
    warm_up = 3
    timed = PLAIN.with_load(timed=1, warm_up=warm_up)
    if bench.simulated:
        timed = timed.with_load(frames=bench.frames // 8)

    def measure(mode: str) -> Figures:
        figures = bench.alone(mode, replace(timed, options=f"{mode},file=@"))
        rows = (one for one in bench.rows(mode) if int(one["frame"]) >= warm_up)
        return figures | {"our_ns": sum(float(one["time_us"]) for one in rows) * 1000}

    rounds = [{"plain": bench.alone("plain", timed)} | {mode: measure(mode) for mode in modes}
              for _ in range(bench.rounds)]
    heading(bench.device, "Frame time / plain", "Our sum / the program's own stamps")
    for mode in modes:
        row(f"`{mode}`", ratio(rounds, mode, "plain", "wall_ns"),
            spread(rounds, lambda one: one[mode]["our_ns"] / one[mode]["gpu_ns"], 4))


def on_gpu(bench: Bench) -> None:
    bench.simulated = False
    agreement(bench)


PARTS = {"cpu": cpu_cost, "gl": gl_cost, "calls": calls_cost, "scaling": scaling,
         "memory": memory, "commands": gpu_commands, "agreement": agreement, "gpu": on_gpu}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build tree")
    parser.add_argument("parts", nargs="*", metavar="PART",
                        help=f"of {', '.join(PARTS)}. By default all but gpu, which uses the "
                             "machine's own GPU in place of the simulated one")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--frames", type=int, default=400, help="of 2,000 draws (400)")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    if arguments.frames < 25 or arguments.rounds < 1:
        parser.error("give at least 25 frames and 1 round")

    with tempfile.TemporaryDirectory(prefix="drawmeter-bench-") as scratch:
        bench = Bench(arguments.build.resolve(), Path(scratch), arguments.rounds, arguments.frames)
        for part in arguments.parts or [name for name in PARTS if name != "gpu"]:
            PARTS[part](bench)


if __name__ == "__main__":
    main()
