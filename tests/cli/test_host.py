"""Host logs and rank trees, from small made-up runs."""

import json

from support.host_logs import HostFiles, run, span
from support.programs import ScratchTest


class HostTest(HostFiles, ScratchTest):
    def report(self, *arguments):
        return json.loads(self.cli(*arguments, "--format", "json").stdout)

    def export(self, *arguments):
        self.cli("export", *arguments, "--to", "chrome", "-o", "trace.json")
        return json.loads((self.scratch / "trace.json").read_text())


class LogTest(HostTest):
    def test_a_noisy_console(self):
        log = self.write("console", "\x1b[31mchatter [STRACE] v=1 pid=7 ti" + span("simpler_run", 5, 9).rstrip()
                         + span("ext.a%20b.c", 6, 1, pid=8) + "[HOSTLOG_DROPS] v=1 pid=7 new=1 total=3\n")
        info = self.report("info", log)
        self.assertEqual([info[key] for key in ("spans", "runs", "torn_records", "dropped_records")], [2, 1, 1, 3])
        self.assertEqual([lane["name"] for lane in info["lanes"]], ["chip child", "ext a b"])
        self.assertIn("torn", self.cli("host-timing", log).stderr)

    def test_lines_that_end_in_numbers_do_not_make_a_log_stacks(self):
        for name, line, expected in (("log", "step 1\n", "simpler-host-log"), ("stacks", "main;step 1\n", "folded")):
            self.assertEqual(self.report("info", self.write(name, line * 200 + run(10**6)))["format"], expected)

    def test_a_record_is_not_taken_for_one_that_begins_alike(self):
        short = span("chip.run", 5, 9)
        log = self.write("log", short + short.replace("=AB", "=ABC") + short.replace("inv=1", "inv=2")
                         + short.replace("inv=1 hid=AB", "inv=2 hid=ABx")
                         + short.replace("inv=1 hid=AB", "inv=3 hid=C"))
        self.assertEqual([(row["hid"], row["runs"]) for row in self.report("host-timing", log)["callables"]],
                         [("ab", 2), ("c", 1)])
        events = self.export(log)["traceEvents"]
        self.assertCountEqual([event["args"]["hid"] for event in events if event["ph"] == "X"],
                              ["ab", "abc", "ab", "c"])

    def test_copies_in_later_files_count_once(self):
        self.write("logs/host.1.log", run(9000))
        self.write("logs/host.2.log", run(9000) + run(29000, inv=2))
        self.assertEqual(self.report("info", "logs")["spans"], 8)

    def test_timing_rounds_and_tree(self):
        log = self.write("log", "".join(run(10000 * i, sched=100 * i, inv=i) for i in range(1, 23)))
        self.assertEqual(self.report("host-timing", log)["callables"][0]["label"], "decode")
        self.assertIn("Trimmed Avg Host: 8.0 us", self.cli("host-timing", log, "--rounds-table").stdout)
        leaf = self.report("host-timing", log, "--tree")["callables"][0]["nodes"][-1]
        self.assertEqual((leaf["level"], leaf["clock"]), (3, "device"))
        self.assertAlmostEqual(leaf["median_us"], 1.15)
        self.cli("host-timing", log, "--tree", "--rounds-table", status=2)
        self.cli("host-timing", log, "--swimlane", log, status=1)
        self.cli("host-timing", log, "--trace-out", "runs.json")
        self.assertIn("decode inv=22 (pid=7)", (self.scratch / "runs.json").read_text())

    def test_binds_old_and_new(self):
        counters = "cpu_ns=1000 rec_cpu_ns=0 minflt=0 tminflt=0 nvcsw=1 nivcsw=0"
        cold = "bind phase=host_orch start_ns=10 dur_ns=9000\n" + span("chip.run.bind", 0, 9500)
        self.assertIn("--keep-first", self.cli("bind-phases", self.write("cold", cold), status=1).stderr)
        self.assertIn("cpu_ns", self.cli("phase-split", "cold", status=1).stderr)
        log = self.write("log", cold + span("chip.run.bind.host_orch", 20000, 4000, counters, inv=2))
        self.assertEqual(self.report("bind-phases", log)["total_median_ms"], 0.004)
        self.assertEqual(self.report("phase-split", log)["rows"][0]["off_cpu_pct"], 75)

    def test_the_swimlane(self):
        task = "run_id=1 task_slot=0"
        log = self.write("log", run(9000, root="slot_id=0") + run(9500, root="slot_id=1", inv=2)
                         + span("chip.run.bind", 8000, 500) + span("node.submit", 10, 5, task, pid=3)
                         + span("node.dispatch", 30, 5, task, pid=3))
        records = self.write("records", "torn\n" + json.dumps(
            {"pid": 7, "inv": 1, "records": [{"phase": "submit", "start_ns": 8100, "end_ns": 8200}]}))
        trace = self.export(log, "--host-phase-records", records)
        self.assertEqual(len(trace["unalignedDeviceSpans"]), 4)
        self.assertEqual([event["ts"] for event in trace["traceEvents"] if event["ph"] in "sf"], [0.015, 0.03])
        for text in ("pipeline slot 1 (tid 7)", "chip.run.bind.host_orch.submit"):
            self.assertIn(text, json.dumps(trace))


class RanksTest(HostTest):
    def test_twins_are_never_guessed(self):
        self.write_tree()
        self.assertIn("ambiguous", self.cli("ranks", "tree", "--dispatch", "d0", status=1).stderr)
        ranks = self.report("ranks", "tree", "--dispatch", "d0", "--rank-pid", "1=8")["ranks"]
        self.assertEqual([rank["pairing"] for rank in ranks], ["device_window_fit", "pinned"])
        self.assertEqual([ranks[0][f"host_anchor{bound}_ns"] for bound in ("_min", "", "_max")],
                         [2000700, 2000750, 2003800])
        self.cli("ranks", "tree", "--dispatch", "d0", "--rank-pid", "1", status=2)

    def test_a_group_on_one_axis(self):
        self.write_tree(sidecars=True)
        self.assertEqual(self.report("ranks", "tree")["units"][0]["selector"], "4:2")
        self.assertIn("rank0/d0, rank1/d0", self.cli("tree").stdout)
        trace = self.export("tree", "--dispatch-id", "4:2")
        self.assertEqual(trace["metadata"]["dispatchers"], [{"pid": 3, "spans": 1}])
        self.assertEqual(trace["metadata"]["side_by_side"][1]["order"], "undecided")
        tasks = [(event["ts"], event["args"]) for event in trace["traceEvents"] if event.get("dur") == 0.2]
        self.assertEqual(tasks, [(10.85, {"rank": 0, "slack_ns": 3000}), (10.95, {"rank": 1, "slack_ns": 3000})])

    def test_a_sidecar_leads_nowhere_outside_its_tree(self):
        self.write("outside.log", span("chip.run", 1, 1))
        self.write_tree(sidecars=True, log="../../../outside.log")
        self.assertEqual(self.report("ranks", "tree", "--dispatch", "d0")["rank_count"], 2)

    def test_one_capture_is_aligned_by_the_log_beside_it(self):
        capture = self.write_capture("one", host_device_uploads=[
            {"phase": "arena_h2d", "start_host_ns": 1999100, "end_host_ns": 1999400}])
        self.assertEqual(self.report("ranks", capture)["status"], "unavailable")
        self.write("one/host.7.log", run(5000000))
        self.assertIn("not aligned", self.cli("info", capture).stderr)
        self.write("one/host.7.log", run(2000000))
        self.assertEqual(self.report("ranks", capture)["host_anchor_ns"], 2000750)
        starts = [event["ts"] for event in self.export(capture)["traceEvents"] if event["ph"] == "X"]
        self.assertAlmostEqual(max(starts) - min(starts), 1.75)
