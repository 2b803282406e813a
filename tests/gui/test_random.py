"""MONKEY_ACTIONS and MONKEY_SEED give a longer run, or another."""

import os
from contextlib import suppress
from functools import partial
from subprocess import CalledProcessError, TimeoutExpired

from bench import stacks, traces
from support import cerebras, npu
from support.args_dump import make_spoilt_chain, write_dump
from support.captures import write_chain
from support.desktop import PATIENCE_S, Desktop
from support.host_logs import HostFiles, run
from support.monkey import Monkey
from support.probe import ProbedWindow
from support.programs import ScratchTest


class RandomTest(HostFiles, ScratchTest):
    def write_cases(self):
        folder = self.scratch / "cases"
        whole = self.copy_sample("cases/whole")
        write_dump(whole, make_spoilt_chain([0x100000000 + local for local in (20, 21, 22)]))
        self.write("cases/whole/host.7.log", run(2000000) + run(3000000, inv=2))
        self.write_tree(sidecars=True)
        write_chain(folder / "list/one", (180, 700, 100))
        write_chain(folder / "list/two", (180, 700, 100), (180, 200, 100))
        traces.write_chrome(folder / "trace.json", 2000, 0)
        traces.write_perfetto(folder / "trace.pftrace", 2000, 1)
        stacks.write_folded(folder / "stacks.folded", 500, 0)
        self.cli("export", folder / "trace.json", "--to", "speedscope", "-o", folder / "profile.speedscope.json")
        cerebras.write_sample(folder / "fabric")
        npu.write_sample(folder / "counters")
        npu.write_report(folder / "profiling.json", npu.make_model())
        graph = self.write("cases/graph/deps.json", (whole / "deps.json").read_text())
        return [*sorted(folder.iterdir()), graph, self.scratch / "tree", self.copy_sample_with_awkward_names()]

    def test_nothing_that_a_user_does_breaks_the_window(self):
        count, seed = int(os.environ.get("MONKEY_ACTIONS", 300)), int(os.environ.get("MONKEY_SEED", 0))
        paths = self.write_cases()
        desktop = self.enterContext(Desktop(self.scratch, animations=seed % 2))
        launch = partial(ProbedWindow, desktop, "--compare", self.scratch / "cases/whole", self.scratch / "awkward")
        monkey = Monkey(launch(), paths, self.scratch, seed)
        for _ in range(count):
            try:
                monkey.act()
            except (AssertionError, CalledProcessError) as error:
                # Closing the window is one of the things that it may do.
                with suppress(TimeoutExpired):
                    monkey.window.process.wait(PATIENCE_S)
                if monkey.window.process.returncode != 0:
                    error.add_note(f"Exit status {monkey.window.process.returncode}, after:")
                    error.add_note("\n".join(map(str, monkey.history)))
                    raise
                monkey.window = launch()
        self.assertEqual(monkey.window.quit(), 0)
        self.assertLessEqual({"MsTimelineView", "MsFlameView", "MsTableView", "GtkPopoverMenu"}, monkey.seen)
