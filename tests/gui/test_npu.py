from support import npu
from support.desktop import WindowTest
from support.programs import BUILD

LAYER_BAR = (400, 219)


class NpuTest(WindowTest):
    def setUp(self):
        super().setUp()
        self.raw = npu.write_sample(self.scratch / "inference")

    def move_blob_away(self):
        return self.raw.with_name("model.blob").rename(self.scratch / "model.blob")

    def test_every_page_of_raw_counters(self):
        self.launch(self.raw.parent)
        self.assert_state("view", "overview")
        self.desktop.activate("select", "output?t_Result")
        self.assert_state("view", "timeline")
        self.assert_state("select", f"t{len(npu.make_model()) - 1}")
        self.keys("bracketleft")
        self.assert_state("select", f"t{len(npu.make_model()) - 3}")
        self.keys("0")
        self.click(*LAYER_BAR)
        self.assert_state("select", r"block\d/\w+")
        for view in ("graph", "flame", "reports"):
            self.desktop.activate("view", view)
            self.assert_state("view", view)
            for label in ("b1", "MVN", "t3"):
                self.desktop.activate("select", label)
                self.assert_state("select", label)
                self.settle()

    def test_a_report_has_an_overview(self):
        self.launch(npu.write_report(self.scratch / "report/profiling.json", npu.make_model()).parent)
        self.assert_state("view", "overview")
        self.desktop.activate("select", "block1/conv")
        self.assert_state("view", "timeline")

    def test_counters_and_their_blob_are_dropped_together(self):
        self.desktop.start(BUILD / "tests/drag-source", self.move_blob_away(), self.raw)
        self.desktop.run("xdotool", "windowmove", self.desktop.find_window("^Drag source$"), 1500, 0)
        self.launch()
        self.drag(1650, 200, 700, 500)
        self.desktop.focus("^inference ")
        self.assert_state("view", "overview")
        self.keys("ctrl+w")
        self.desktop.find_window("^Makespan$")

    def test_counters_alone_ask_for_their_blob(self):
        blob = self.move_blob_away()
        self.launch(self.raw)
        self.assert_state("view", "")
        self.keys("Return")
        self.answer_dialog("^Choose Blob$", blob)
        self.assert_state("view", "overview")
