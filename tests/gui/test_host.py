"""Host logs and rank trees in the window."""

import json
import shutil

from support.args_dump import make_spoilt_chain, write_dump
from support.desktop import WindowTest, wait_for
from support.host_logs import HostFiles, run, span

HOST_SIDE, HOST_VIEW = (105, 66), (135, 66)
DISPATCH, FIRST_PAIRING, OPEN_RANK = (235, 66), (365, 66), (1320, 66)
ROUNDS, MEDIAN_TREE = (930, 135), (1020, 135)
BIND_PHASES, FIRST_RANGE = (155, 99), (800, 203)
BANNER_BUTTON = (1270, 72)


class HostWindowTest(HostFiles, WindowTest):
    def export(self, format_name):
        path = self.scratch / "exported"
        path.unlink(missing_ok=True)
        self.desktop.activate("export-to", (format_name, str(path)))
        wait_for(path.exists, "the export")
        return path.read_text()

    def show(self, page):
        self.desktop.activate("view", page)
        self.settle()

    def choose(self, chooser, *keys):
        self.click(*chooser)
        self.keys(*keys, "Return")


class DirectoryTest(HostWindowTest):
    def write_directory(self):
        write_dump(self.copy_sample("whole"), make_spoilt_chain())
        self.write("whole/host.8.log", run(9000, pid=8))
        return self.write("whole/host.7.log", run(9000))

    def test_a_log_brings_its_directory(self):
        self.launch(self.write_directory(), title="^whole ")
        self.assert_state("side", "host")
        self.assertIn("pid=8", self.export("chrome"))
        for page in ("graph", "args"):
            self.show(page)
            self.assert_state("view", page)
        self.assert_state("side", "device")
        self.desktop.activate("select", "chip.run")
        self.assert_state("side", "host")
        self.desktop.activate("reload")
        self.settle()
        self.assert_state("select", "chip.run")

    def test_a_dump_brings_the_logs_and_protects_them(self):
        log = self.write_directory()
        self.launch(log.parent / "args_dump/args_dump.json", title="^whole ")
        self.assert_state("view", "args")
        self.desktop.activate("export-to", ("chrome", str(log)))
        self.click(*HOST_SIDE)
        self.assert_state("side", "host")
        self.assertEqual(log.read_text(), run(9000))

    def test_the_host_is_compared_with_the_other_host(self):
        other = shutil.copytree(self.write_directory().parent, self.scratch / "other")
        self.launch(self.scratch / "whole")
        self.desktop.activate("side", "host")
        self.desktop.activate("compare-with", str(other))
        self.desktop.find_window("^whole → ")
        self.show("flame")
        self.assertRegex(self.export("folded"), r"chip\.run\S* (\d+) \1\n")

    def test_the_logs_of_a_directory_share_a_tab(self):
        log = self.write_directory()
        self.launch(log, log.with_name("host.8.log"), title="^whole ")
        self.desktop.activate("close-tab")
        self.desktop.find_window("^Makespan$")

    def test_a_console_stands_alone(self):
        self.write_directory()
        self.launch(self.write("whole/console.txt", run(9000, pid=5)))
        self.show("graph")
        self.assert_state("view", "timeline")
        self.assertNotIn("pid=7", self.export("chrome"))

    def test_an_unreadable_log_does_not_stop_the_capture(self):
        (self.copy_sample("spoilt") / "host.1.log").write_bytes(b"\x1f\x8b\x08" + 40 * b"\xff")
        self.launch(self.scratch / "spoilt")
        self.assert_state("view", "overview")


class LogTest(HostWindowTest):
    def test_views_and_reports(self):
        self.launch(self.write("log", "".join(
            run(20000 * inv, inv=inv) + span("chip.run.bind.host_orch", 20000 * inv - 900, 100 * inv, inv=inv)
            for inv in range(1, 5))))
        self.assertNotIn("inv=4", self.export("speedscope"))
        self.choose(HOST_VIEW, "Down")
        self.assertIn("inv=4", self.export("speedscope"))
        self.show("reports")
        self.click(*ROUNDS)
        self.assertIn("host_us", self.export("csv"))
        self.click(*MEDIAN_TREE)
        self.assertIn("median_us", self.export("csv"))
        self.click(*BIND_PHASES)
        self.click(*FIRST_RANGE)
        self.assert_state("select", "chip.run.bind.host_orch")
        self.assert_state("view", "timeline")


class RanksTest(HostWindowTest):
    def placement(self):
        return json.loads(self.export("chrome"))["metadata"]

    def test_twins_wait_for_a_choice_which_can_be_changed(self):
        self.write_tree()
        self.launch(self.scratch / "tree")
        self.assertNotIn("Placement Bound", self.export("chrome"))
        self.choose(FIRST_PAIRING, "End")
        self.assertEqual([rank["pid"] for rank in self.placement()["ranks"]], [8, 7])
        self.choose(FIRST_PAIRING, "Home")
        self.assertEqual([rank["pid"] for rank in self.placement()["ranks"]], [7, 8])
        self.choose(OPEN_RANK, "End")
        self.assert_state("view", "overview")

    def test_a_tree_in_an_archive(self):
        self.write_tree(sidecars=True)
        self.launch(shutil.make_archive(self.scratch / "packed", "gztar", self.scratch, "tree"))
        self.assertEqual(self.placement()["rank_count"], 2)
        self.click(*HOST_SIDE)
        self.assert_state("side", "host")
        self.desktop.activate("side", "device")
        self.choose(OPEN_RANK, "End")
        self.assert_state("view", "overview")

    def test_another_dispatch(self):
        self.write_tree(sidecars=True)
        for rank in range(2):
            sidecar = json.loads((self.scratch / f"tree/rank{rank}/d0/dispatch_identity.json").read_text())
            self.write_capture(f"tree/rank{rank}/d1")
            self.write(f"tree/rank{rank}/d1/dispatch_identity.json", {**sidecar, "run_id": 5, "local_capture_index": 1})
            self.write(f"tree/rank{rank}/d1/host.{7 + rank}.log",
                       run(3000000, root="run_id=5 dispatch_id=1 slot_id=0 generation=1", pid=7 + rank, inv=2))
        self.launch(self.scratch / "tree")
        self.assertEqual(self.placement()["dispatch_id"], "4:2")
        self.choose(DISPATCH, "Down")
        self.assertEqual(self.placement()["dispatch_id"], "5:2")

    def test_one_rank_is_merged_once_its_log_is_named(self):
        self.write_capture("tree/rank0/d0")
        self.launch(self.scratch / "tree", title="tree")
        self.assert_state("view", "overview")
        self.click(*BANNER_BUTTON)
        self.answer_dialog("Choose Host Log", self.write("console.txt", run(2000000)))
        self.assert_state("view", "timeline")
        self.assertEqual(self.placement()["rank_count"], 1)
        self.click(*HOST_SIDE)
        self.assert_state("side", "host")
