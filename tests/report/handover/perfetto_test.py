"""Loads what `drawmeter export` wrote into Perfetto's own trace processor.

Usage: DRAWMETER_TEST_PERFETTO=FOLDER perfetto_test.py DRAWMETER
"""

import os
import sys
from pathlib import Path

from common import FIRST_NS, FIRST_TICK, QUEUE, SKIPPED, Case, main
from trace_processor import TraceProcessor, encode

MONOTONIC, BOOTTIME = 3, 6
US = f"(s.ts - {FIRST_NS}) / 1000"


class PerfettoTest(Case):
    @classmethod
    def setUpClass(cls) -> None:
        cls.processor = TraceProcessor(Path(os.environ["DRAWMETER_TEST_PERFETTO"]))
        cls.addClassCleanup(cls.processor.close)

    def load(self, *options: str, before: bytes = b"") -> None:
        self.processor.load(before + self.run_it("export", "c.csv", "-o", "-", *options).stdout)
        self.assertEqual(self.processor.complaints(), [])

    def expect(self, sql: str, *rows: tuple) -> None:
        self.assertCountEqual(self.processor.rows(sql), rows)

    def calls(self, *lines: tuple[int, int, int, str, str, str]) -> None:
        (self.folder / "c.csv.calls").write_text(
            "start_ns,end_ns,cpu_ns,frame,thread,kind,call,bytes,name\n" + "".join(
                f"{FIRST_NS + 1000 * start},{FIRST_NS + 1000 * end},,0,{thread},{kind},{call},,"
                f"{name}\n" for start, end, thread, kind, call, name in lines))

    def test_each_row_is_gpu_work_and_still_a_nested_slice(self) -> None:
        self.capture("c.csv", [
            dict(batch=7, renderpass=2, label="world", name="sea", target="8x8", fs="0xf5"),
            dict(batch=8, queue=1, type="dispatch", cs="0xc5", idle_us=5, time_us=20),
            dict(batch=9, frame=1, name="sea", idle_us=30, time_us=2)], queues=[QUEUE, QUEUE])
        self.load()
        self.expect(f"select t.name, s.name, {US}, dur, submission_id from gpu_slice s "
                    "join gpu_track t on t.id = track_id",
                    ("Queue 0: Gpu 9000", "draw sea", 0, 10_000, 7),
                    ("Queue 1: Gpu 9000", "dispatch cs=0xc5", 5, 20_000, 8),
                    ("Queue 0: Gpu 9000", "draw sea", 40, 2_000, 9))
        self.expect("select key, string_value from gpu_slice join args using (arg_set_id) where "
                    "submission_id = 7 and key in ('frame', 'label', 'target', 'shaders')",
                    ("frame", "0"), ("label", "world"), ("target", "8x8"), ("shaders", "fs=0xf5"))
        self.expect("select depth, s.name from slice s join process_track t on t.id = track_id "
                    f"join process using (upid) where pid = 42 and ts = {FIRST_NS}",
                    (0, "frame 0"), (1, "world"), (2, "pass 8x8"), (3, "draw sea"))

    def test_frame_times_and_counters_have_units(self) -> None:
        # The second queue's work lies within the first's, and counts once.
        self.capture("c.csv", [
            {"time_us": 1000, "oa:Busy": 50}, dict(queue=1, time_us=500),
            dict(frame=1, idle_us=3000, time_us=2000), dict(frame=2, idle_us=500, time_us=250)],
            queues=[QUEUE, QUEUE], counters={"oa:Busy": dict(unit="percent", additive=False)})
        values = (f"select name, unit, {US}, value / 1000 from counter s "
                  "join process_counter_track t on t.id = track_id")
        self.load()
        self.expect(values, ("GPU time", "ns", 0, 1000), ("GPU time", "ns", 4000, 2000),
                    ("GPU time", "ns", 6500, 250),
                    ("Frame period", "ns", 1000, 5000), ("Frame period", "ns", 6000, 750))
        # This release of Perfetto gives a GPU counter's unit by its number.
        self.expect("select name, unit from gpu_counter_track", ("oa:Busy", "37"))
        self.load("--frames", "2")
        self.expect(values, ("GPU time", "ns", 6500, 250), ("Frame period", "ns", 6000, 750))

    def test_work_without_frames_has_no_period(self) -> None:
        self.capture("c.csv", [dict(frame=0), dict(frame=1)], frame_kind="submit")
        self.load()
        self.expect("select name from counter_track", ("GPU time",))

    def test_only_true_readings_of_the_gpus_clock_are_given(self) -> None:
        pairs = [[FIRST_TICK, FIRST_NS], [FIRST_TICK + 10**8, FIRST_NS + 10**9 + 77],
                 [5, FIRST_NS + 2 * 10**9]]
        self.capture("c.csv", [{}], queues=[QUEUE | dict(clock_pairs=pairs),
                                            QUEUE | dict(calibrated=False)])
        self.load()
        self.expect("select ts, clock_value from clock_snapshot where clock_id > 63",
                    (FIRST_NS, 10 * FIRST_TICK), (FIRST_NS + 10**9 + 77, 10 * FIRST_TICK + 10**9))

    def test_it_lines_up_with_a_system_trace_after_a_suspend(self) -> None:
        boot_ns = FIRST_NS + 3600 * 10**9
        clocks = [(1, encode((1, MONOTONIC), (2, FIRST_NS - 1000))),
                  (1, encode((1, BOOTTIME), (2, boot_ns - 1000)))]
        switch = encode((1, boot_ns + 5000), (2, 0), (4, encode(
            (1, b"idle"), (2, 0), (3, 120), (4, 0), (5, b"game"), (6, 42), (7, 120))))
        counter = encode((1, encode((1, encode((1, 1), (2, b"theirs"))))))
        system = encode((1, encode((10, 1), (6, encode(*clocks, (2, BOOTTIME))))),
                        (1, encode((10, 2), (1, encode((1, 0), (2, switch))))),
                        (1, encode((8, boot_ns), (10, 3), (52, counter))))
        self.capture("c.csv", [{"idle_us": 7, "oa:Ours": 1}])
        self.load(before=system)
        self.expect("select g.ts - s.ts from gpu_slice g, sched s join thread using (utid) "
                    "where tid = 42", (2000,))
        self.expect("select name from gpu_counter_track", ("theirs",), ("oa:Ours",))

    def test_threads_show_their_calls_as_they_were(self) -> None:
        self.capture("c.csv", [{}], threads={"43": "render"})
        self.calls((1, 2, 43, "compile", "first use", ""), (1, 5, 43, "submit", "submit", ""),
                   (5, 9, 43, "wait", "wait", ""), (0, 7, 43, "record", "begin", ""),
                   (3, 8, 43, "record", "begin", ""), (0, 9, 43, "frame", "present", ""),
                   (4, 6, 43, "allocate", "map", "2 calls"), (2, 4, 44, "upload", "copy", ""))
        self.load()
        self.expect(f"select pid, tid, thread.name, s.name, {US}, dur / 1000 from slice s "
                    "join thread_track t on t.id = track_id join thread using (utid) "
                    "join process using (upid)",
                    *[(42, 43, "render", *call) for call in [
                        ("first use", 1, 1), ("submit", 1, 4), ("wait", 5, 4), ("recording", 0, 7),
                        ("recording", 3, 5), ("frame 0", 0, 9), ("map (2 calls, summed)", 4, 2)]],
                    (42, 44, None, "copy", 2, 2))

    def test_arrows_lead_from_a_submit_to_the_start_of_each_batch_and_never_back(self) -> None:
        self.capture("c.csv", [dict(batch=batch, name=name, idle_us=10) for batch, name in [
            (1, "a"), (1, "b"), (2, "c"), (1, "d"), (3, "early"), (4, "e")]])
        self.calls((0, 5, 42, "submit", "first", "batch 1-2"),
                   (95, 96, 42, "submit", "late", "batch 3"),
                   (97, 98, 42, "submit", "last", "batch 4-18446744073709551615"))
        self.load()
        self.expect("select o.name, i.name from flow join slice o on o.id = slice_out "
                    "join slice i on i.id = slice_in",
                    ("first", "draw a"), ("first", "draw c"), ("last", "draw e"))

    def test_a_capture_without_its_json(self) -> None:
        self.capture("c.csv", [{}, dict(frame=1, idle_us=5)])
        (self.folder / "c.csv.json").unlink()
        self.load()
        self.expect("select ts, dur from gpu_slice", (0, 10_000), (15_000, 10_000))
        self.expect("select value from counter join counter_track t on t.id = track_id "
                    "where name = 'Frame period'", (15_000,))


if __name__ == "__main__":
    if "DRAWMETER_TEST_PERFETTO" not in os.environ:
        print("skipped: DRAWMETER_TEST_PERFETTO is not set; `.ci/run` gets the trace processor")
        sys.exit(SKIPPED)
    main("node", "nodejs")
