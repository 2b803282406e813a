import json
import subprocess

from support.desktop import WindowTest, wait_for
from support.programs import SAMPLE

FIRST_FINDING = (860, 193)


class OverviewTest(WindowTest):
    def test_a_finding_leads_to_its_bar_and_back_along_the_cause(self):
        self.launch(SAMPLE)
        self.assert_state("view", "overview")
        self.click(*FIRST_FINDING)
        self.assert_state("view", "timeline")
        self.assert_state("select", "r1t45")

        chain = [link["task"] for link in json.loads(self.cli("summary", SAMPLE, "--format", "json").stdout)["chain"]]
        self.desktop.activate("select", chain[1])
        self.settle()
        self.keys("b")
        self.assert_state("select", chain[0])


class ExportTest(WindowTest):
    def read(self, name):
        return wait_for(lambda: (self.scratch / name).exists() and (self.scratch / name).read_bytes(), name)

    def count_bars(self, name):
        return sum(event["ph"] == "X" for event in json.loads(self.read(name))["traceEvents"])

    def test_through_the_menu_and_the_dialog(self):
        self.launch(SAMPLE)
        self.desktop.activate("view", "timeline")
        self.settle()
        self.keys("ctrl+e")
        self.keys("Down", "Down", "Down", "Return")
        self.answer_dialog("^Export$", self.scratch / "whole.json")
        self.cli("export", SAMPLE, "--to", "chrome", "-o", "expected.json")
        self.assertEqual(self.read("whole.json"), self.read("expected.json"))

        self.input("mousemove", 400, 258)
        self.keys(*"wwww")
        self.desktop.call("Activate", "export", "[<(uint32 3, true)>]", "{}")
        self.answer_dialog("^Export$", self.scratch / "part.json")
        self.assertIn(self.count_bars("part.json"), range(1, self.count_bars("whole.json") // 2))

    def test_by_remote_control_from_each_page(self):
        self.launch(SAMPLE)
        for view, kind, beginning in (("overview", "html", b"<!DOCTYPE"), ("graph", "dot", b"digraph"),
                                      ("flame", "svg", b"<?xml"), ("timeline", "pdf", b"%PDF"),
                                      ("reports", "csv", b"family,")):
            self.desktop.activate("view", view)
            self.settle()
            self.desktop.activate("export-to", (kind, str(self.scratch / view)))
            self.assertTrue(self.read(view).startswith(beginning), view)
        self.assertIn(b"Reset Zoom", self.read("flame"))

    def test_copy_as_image(self):
        self.launch(SAMPLE)
        self.desktop.activate("view", "graph")
        self.settle()
        self.keys("ctrl+shift+c")
        pasted = subprocess.run(["xclip", "-selection", "clipboard", "-t", "image/png", "-o"], capture_output=True,
                                env=self.desktop.environment)
        self.assertEqual(pasted.stdout[:4], b"\x89PNG")

    def test_cancelling_keeps_the_old_file(self):
        # Each of these lines is a stack up to 40,000 deep, so the export would take gigabytes.
        deep = [{"ph": "X", "pid": 1, "tid": 1, "name": "f", "ts": at, "dur": 80_000 - 2 * at} for at in range(40_000)]
        (self.scratch / "deep.json").write_text(json.dumps(deep))
        folder = self.scratch / "out"
        folder.mkdir()
        (folder / "old.gz").write_text("old")
        self.launch(self.scratch / "deep.json")
        self.desktop.activate("export-to", ("folded", str(folder / "old.gz")))
        wait_for(lambda: len(list(folder.iterdir())) == 2, "the export to begin")
        self.desktop.call("Activate", "cancel-export", "[<uint32 1>]", "{}")
        wait_for(lambda: len(list(folder.iterdir())) == 1, "the export to end")
        self.assertEqual((folder / "old.gz").read_text(), "old")
