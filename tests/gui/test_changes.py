from support.captures import write_chain
from support.desktop import WindowTest, wait_for
from support.programs import BUILD

WHAT_IF, FIRST_SLIDER, COPY = (970, 68), (316, 754), (1070, 722)


class ChangesTest(WindowTest):
    def setUp(self):
        super().setUp()
        self.before = write_chain(self.scratch / "old", (180, 700, 100))
        self.after = write_chain(self.scratch / "new", (180, 600, 100))

    def read_answer(self):
        path = self.scratch / "answer.md"
        path.unlink(missing_ok=True)
        self.settle()
        self.desktop.activate("export-to", ("markdown", str(path)))
        return wait_for(lambda: path.exists() and path.read_text(), "the export").splitlines()[0]

    def test_a_comparison_keeps_its_baseline_and_follows_the_other_run(self):
        self.launch("--compare", self.before, self.after, title="^old → new ")
        self.assertIn("10.0 % shorter", self.read_answer())
        for folder in (self.before, self.after):
            write_chain(folder, (180, 900, 100))
        self.desktop.activate("reload")
        self.assertIn("20.0 % longer", self.read_answer())
        self.desktop.activate("select", "t2")
        self.assert_state("view", "timeline")
        self.keys("bracketright")
        self.assert_state("select", "t3")

    def test_by_dropping_a_second_run(self):
        self.desktop.start(BUILD / "tests/drag-source", self.after)
        self.desktop.run("xdotool", "windowmove", self.desktop.find_window("^Drag source$"), 1500, 0)
        self.launch(self.before)
        self.drag(1650, 200, 1250, 500)
        self.desktop.find_window("^old → new ")

    def test_two_runs_of_one_file(self):
        self.launch(write_chain(self.scratch / "both", (180, 700, 100), (180, 200, 100)))
        self.desktop.activate("compare-with-tab", 0)
        self.desktop.find_window("run 0 → both / run 1 ")
        self.assertIn("50.0 % shorter", self.read_answer())

    def test_profiles_open_on_their_flame_graph(self):
        for name, weight in (("a.folded", 10), ("b.folded", 15)):
            (self.scratch / name).write_text(f"main;f {weight}\n")
        self.launch(self.scratch / "a.folded")
        self.desktop.activate("compare-with", str(self.scratch / "b.folded"))
        self.desktop.find_window("→ b.folded ")
        self.assert_state("view", "flame")
        self.assertIn("50.0 % higher", self.read_answer())

    def export_timeline(self):
        path = self.scratch / "timeline.svg"
        path.unlink(missing_ok=True)
        self.desktop.activate("export-to", ("svg", str(path)))
        return wait_for(lambda: path.exists() and path.read_text(), "the export")

    def test_a_slider_becomes_a_command_and_a_picture(self):
        graph = (self.before / "deps.json").rename(self.scratch / "graph.json")
        self.launch(self.before, "--deps-json", graph)
        self.desktop.activate("view", "timeline")
        self.settle()
        self.click(*WHAT_IF)
        measured = self.export_timeline()
        self.click(*FIRST_SLIDER)
        self.keys("Home")
        self.click(*COPY)
        self.assertRegex(self.clipboard(), r"^makespan-cli what-if '.*/old/.*' --deps-json='.*/graph.json' "
                                           r"--scale='gemm=0\.125'$")
        self.assertGreater(self.export_timeline().count("<path"), measured.count("<path"))
