import json
import re
import shutil

from support.desktop import APP_ID, WindowTest, wait_for
from support.programs import BUILD, SAMPLE

BANNER_BUTTON = (1310, 74)
SLICE = (630, 166)


class OpeningTest(WindowTest):
    def test_a_drop_from_another_process(self):
        paths = [self.copy_sample(name) for name in ("first", "运行 #2")]
        self.desktop.start(BUILD / "tests/drag-source", *paths)
        self.desktop.run("xdotool", "windowmove", self.desktop.find_window("^Drag source$"), 1500, 0)
        self.launch()
        self.drag(1650, 200, 700, 500)
        self.desktop.focus(" #2 ")
        self.keys("ctrl+w")
        self.desktop.find_window("^first ")

        # Pages take drops as the start page does.
        self.desktop.activate("view", "timeline")
        self.drag(1650, 200, 700, 500)
        self.desktop.find_window(" #2 ")

    def test_an_archive_is_unpacked_while_its_tab_is_open(self):
        temporary = self.scratch / "tmp"
        temporary.mkdir()
        self.desktop.environment["TMPDIR"] = str(temporary)
        archives = [shutil.make_archive(self.scratch / "run", kind, SAMPLE) for kind in ("gztar", "zip")]
        self.launch(*archives, title="^run.zip ")
        wait_for(lambda: len(list(temporary.glob("*/*/deps.json"))) == 2, "both to be unpacked")
        self.desktop.activate("reload")
        self.settle()
        self.keys("ctrl+w")
        wait_for(lambda: [path.name for path in temporary.glob("*/*")] == ["run.tar.gz"], "the zip's files to go")
        self.tearDown()
        self.program = None
        wait_for(lambda: not list(temporary.iterdir()), "the rest to go")

    def test_choices_outlast_the_program(self):
        self.desktop.environment["GSETTINGS_BACKEND"] = "keyfile"
        self.launch(self.copy_sample("remembered"))
        self.desktop.activate("view", "timeline")
        self.desktop.activate("inspector")
        self.desktop.run("gdbus", "call", "--session", "-d", APP_ID, "-o", "/" + APP_ID.replace(".", "/"),
                         "-m", "org.gtk.Actions.Activate", "style", "[<'dark'>]", "{}")
        self.input("windowsize", self.desktop.focus("Makespan$"), 1100, 800)
        self.tearDown()
        self.assertIn("style='dark'", (self.scratch / ".config/glib-2.0/settings/keyfile").read_text())

        self.launch()
        self.assert_state("inspector", "false")
        self.assertIn("1100x800", self.desktop.run("xdotool", "getwindowgeometry", self.desktop.focus("Makespan$")))
        self.click(550, 448)
        self.desktop.find_window("^remembered ")


class ReloadTest(WindowTest):
    def take_offer(self, is_taken, point=BANNER_BUTTON):
        def try_once():
            self.click(*point)
            return is_taken()

        wait_for(try_once, "the offer", interval=0.5)

    def has_title(self, pattern):
        return re.search(pattern, self.desktop.run("xdotool", "getwindowname", self.desktop.focus("Makespan$")))

    def select_at(self, x, y):
        self.keys("Escape")
        self.click(x, y)
        return self.desktop.state("select")

    def test_a_rewritten_run_keeps_the_view(self):
        def write(prefix, start):
            events = [{"ph": "X", "name": f"{prefix}{i}", "ts": start + 10 * i, "dur": 10} for i in range(20)]
            (self.scratch / "trace.json").write_text(json.dumps(events))

        write("old", 0)
        self.launch(self.scratch / "trace.json")
        self.assertEqual(self.select_at(280, SLICE[1]), "old3")
        self.keys("f")
        before = self.select_at(*SLICE)
        self.assertRegex(before, "old[2-5]$")
        write("new", 5000)
        self.take_offer(lambda: self.desktop.state("select") == "")
        self.assertEqual(self.select_at(*SLICE), before.replace("old", "new"))

    def test_a_new_run_beside_it_keeps_the_view(self):
        self.launch(self.copy_sample("outputs/first"))
        self.desktop.activate("view", "graph")
        self.desktop.activate("select", "r1t34")
        self.settle()
        self.keys("f")
        self.copy_sample("outputs/second")
        self.take_offer(lambda: self.has_title("^second "))
        self.settle()
        self.assert_state("view", "graph")
        self.assert_state("select", "r1t34")
        self.assertEqual(self.select_at(550, 480), "r1t34")

    def test_a_failed_reload_leaves_the_run(self):
        run = self.copy_sample("run")
        self.launch(run)
        (run / "chip_swimlane_records.json").write_text("{]")
        self.keys("ctrl+r")
        self.desktop.activate("select", "r1t34")
        self.assert_state("select", "r1t34")

    def test_a_list_gains_a_new_run(self):
        self.copy_sample("outputs/a")
        self.copy_sample("outputs/b")
        self.launch(self.scratch / "outputs")
        (self.copy_sample("outputs/c") / "chip_swimlane_records.json").touch()

        def opens_the_new_run():
            self.keys("Return")
            if self.has_title("^outputs/[ab] "):
                self.keys("ctrl+w")
            return self.has_title("^outputs/c ")

        self.take_offer(opens_the_new_run)
