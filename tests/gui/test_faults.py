"""Files that misbehave, and work that is cut short."""

import os
import shutil
import statistics
from pathlib import Path

from bench import simpler, tensors
from support import cerebras
from support.args_dump import make_spoilt_chain, write_dump
from support.desktop import Desktop, wait_for
from support.probe import ProbedWindow
from support.programs import SAMPLE, ScratchTest

PAGES = ("overview", "timeline", "graph", "flame", "reports", "args", "instructions")


def truncate(path):
    os.truncate(path, path.stat().st_size // 3)


def overwrite(path):
    path.write_bytes(bytes(path.stat().st_size))


def replace(path):
    path.with_name("new").write_bytes(b"\xff" * path.stat().st_size)
    path.with_name("new").replace(path)


def turn_into_fifo(path):
    path.unlink()
    os.mkfifo(path)


DAMAGES = (truncate, overwrite, replace, Path.unlink, turn_into_fifo)


def list_files(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


class FaultTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.desktop = self.enterContext(Desktop(self.scratch))
        self.activate = self.desktop.activate

    def launch(self, **options):
        self.window = ProbedWindow(self.desktop, **options)
        self.window.settle()
        return self.window

    def tearDown(self):
        self.assertEqual(self.window.quit(), 0)

    def open(self, path, page):
        self.window.open(path)
        self.window.wait_for_widget(type="MsRunView")
        self.activate("view", page)
        self.window.settle()

    def wait_for_text(self, *parts):
        wait_for(lambda: any(all(part in widget.text for part in parts) for widget in self.window.widgets()),
                 f"a text with {parts}")

    def read_resources(self):
        return len(os.listdir(f"/proc/{self.window.process.pid}/fd")), self.window.children()


class FileTest(FaultTest):
    def test_what_cannot_be_read_is_refused_by_name(self):
        os.mkfifo(self.scratch / "pipe.json")
        (self.scratch / "loop").symlink_to("loop")
        (self.scratch / "maze").mkdir()
        (self.scratch / "maze/again").symlink_to(".")
        turn_into_fifo(self.copy_sample("piped") / "deps.json")
        closed = self.copy_sample("closed")
        closed.chmod(0)
        self.addCleanup(closed.chmod, 0o700)

        # Root reads everything, unless it gives up the power to.
        self.launch(wrapper=["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.getuid() == 0 else [])
        for name, cause in (("pipe.json", "not a regular file"), ("loop", "symbolic links"), ("maze", "not recognised"),
                            ("closed", "Permission denied"), ("gone", "No such file")):
            self.window.open(self.scratch / name)
            self.wait_for_text(f"/{name}", cause)
            self.activate("close-tab")
        self.window.open(self.scratch / "piped")
        self.wait_for_text("deps.json")
        self.assertIsNotNone(self.window.find(type="MsRunView"))

    def test_a_payload_gives_the_values_that_it_had_or_none(self):
        self.launch()
        for damage in DAMAGES:
            dump = write_dump(self.scratch / damage.__name__, make_spoilt_chain())
            self.open(dump, "args")
            damage(dump / "args.bin")
            self.activate("select", "arg#1")
            self.window.click(self.window.wait_for_widget(id="heat").at())
            self.window.click(self.window.find(id="scan").at())
            is_lost = damage in (truncate, overwrite)
            self.wait_for_text(f"{damage.__name__}/args_dump/args.bin: the payload" if is_lost else "first to make")
            self.activate("close-tab")

    def test_an_open_run_outlasts_its_files(self):
        self.launch()
        for damage in DAMAGES:
            capture = self.copy_sample(f"{damage.__name__}/capture")
            write_dump(capture, make_spoilt_chain())
            fabric = cerebras.write_sample(capture.with_name("fabric"))
            for run, label in ((capture, "r1t34"), (fabric, "outer")):
                self.open(run, "timeline")
                for path in list_files(run):
                    damage(path)
                self.activate("select", label)
                for page in PAGES:
                    self.activate("view", page)
                    self.activate("export-to", ("perfetto", str(self.scratch / "export")))
                self.window.settle()
                self.assertEqual(self.desktop.state("select"), label)
                self.activate("reload")
                self.window.settle()
                self.assertIsNotNone(self.window.find(type="MsRunView"))
                self.activate("close-tab")

    def test_files_that_change_while_they_load(self):
        simpler.write_run(self.scratch / "whole", 5000, 0)
        self.launch()
        before = self.read_resources()
        for damage in DAMAGES:
            run = Path(shutil.copytree(self.scratch / "whole", self.scratch / damage.__name__ / "run"))
            self.window.open(run)
            for path in list_files(run):
                damage(path)
            self.desktop.find_window("^run ")
            self.activate("close-tab")
            self.desktop.find_window("^Makespan$")
        wait_for(lambda: self.read_resources() == before, "the files to be closed")


class ClosingTest(FaultTest):
    def start_endless_graphviz(self):
        """Returns the child's folder in /proc."""
        self.open(SAMPLE, "graph")
        self.window.click(self.window.find(text="Layout").at())
        self.window.click(self.window.wait_for_widget(id="engine").at())
        self.window.settle()
        self.window.input("key", "Down", "Return")
        return Path("/proc", wait_for(self.window.children, "Graphviz to start")[0])

    def test_graphviz_ends_with_its_tab_and_with_the_window(self):
        def has_ended(child):
            try:
                return "zombie" in (child / "status").read_text()
            except OSError:
                return True

        (self.scratch / "dot").write_text("#!/bin/sh\nexec sleep 300\n")
        (self.scratch / "dot").chmod(0o755)
        self.desktop.environment["PATH"] = f"{self.scratch}:{os.environ['PATH']}"
        self.launch()
        child = self.start_endless_graphviz()
        self.activate("close-tab")
        wait_for(lambda: not child.exists(), "it to be killed and reaped")
        child = self.start_endless_graphviz()
        self.window.quit()
        wait_for(lambda: has_ended(child), "it to be killed")

    def test_closing_during_work(self):
        run, dump, exports = self.scratch / "runs/run", self.scratch / "runs/dump", self.scratch / "exports"
        run.parent.mkdir()
        exports.mkdir()
        simpler.write_run(run, 10_000, 0)
        tensors.write_square(dump, 4096, 0)

        def press(name):
            return lambda: self.window.click(self.window.find(id=name).at())

        def start_everything():
            self.activate("export-to", ("chrome", str(exports / "trace.json")))
            press("what_if")()
            press("overhead")()
            self.window.input("key", "ctrl+f", "type", "r.t.*1")
            for page in ("graph", "flame", "reports"):
                self.activate("view", page)
            self.activate("reload")
            self.activate("compare-with-latest")
            self.activate("close-tab")

        for closes_window in (False, True):
            for path, page, start in ((run, "timeline", start_everything), (run, "graph", press("fold")),
                                      (dump, "args", press("scan"))):
                self.launch()
                before = self.read_resources()
                self.open(path, page)
                start()
                if not closes_window:
                    self.activate("close-tab")
                    self.window.settle()
                    self.assertEqual(self.read_resources(), before)
                self.assertEqual(self.window.quit(), 0)
                self.assertLessEqual(set(os.listdir(exports)), {"trace.json"})

    def test_opening_and_closing_a_hundred_times_keeps_no_memory(self):
        run = self.copy_sample("run")
        write_dump(run, make_spoilt_chain())
        # The allocators' own caches would count as memory in use.
        self.desktop.environment.update(G_SLICE="always-malloc", GLIBC_TUNABLES="glibc.malloc.tcache_count=0")
        self.launch().input("windowsize", self.window.id, 600, 400)

        def cycle(count):
            for turn in range(count):
                self.window.open(run)
                self.window.wait_for_widget(type="MsRunView")
                self.activate("view", PAGES[turn % len(PAGES)])
                self.activate("select", "r1t34")
                self.activate("close-tab")
            self.window.settle()
            return self.window.heap_bytes(), self.read_resources()

        def measure_growth():
            heaps = [heap for heap, _ in states[-6:]]
            return statistics.median(after - before for before, after in zip(heaps, heaps[1:])) / rounds

        # Caches grow by a step now and then until they are full, hence the median and the further cycles; a leak
        # goes on. GTK 4.8 keeps 0.7 kB a round, partly in handlers that it never disconnects; the smallest page is
        # far larger.
        rounds, most_bytes = 3 * len(PAGES), 2000
        states = [cycle(rounds) for _ in range(6)]
        while measure_growth() >= most_bytes and len(states) < 14:
            states.append(cycle(rounds))
        self.assertEqual(states[-1][1], states[0][1])
        self.assertLess(measure_growth(), most_bytes)
