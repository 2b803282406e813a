"""What is otherwise done with the pointer."""

import re

from support.desktop import WindowTest, wait_for
from support.programs import SAMPLE

LINKS_ON_THE_OVERVIEW = 16


class KeyboardTest(WindowTest):
    def test_every_sample_opens(self):
        self.launch()
        for sample in sorted(path.name for path in SAMPLE.parent.iterdir() if path.suffix != ".xml"):
            self.desktop.activate("open-sample", sample)
            self.desktop.find_window(f"{re.escape(sample)} .*Makespan$")
            self.assert_state("view", r"\w+")
            self.keys("ctrl+w")

    def test_a_cell_of_the_heat_map_leads_to_its_bar(self):
        self.launch(SAMPLE)
        self.keys(*["Tab"] * (LINKS_ON_THE_OVERVIEW + 1), "Right", "Down", "Return")
        task = self.assert_state("select", r"r1t\d+")
        self.assertIn("down_proj", self.cli("explain", SAMPLE, "--task", task).stdout.splitlines()[0])

    def test_tab_passes_the_folded_notices(self):
        path = self.scratch / "torn.folded"
        path.write_text("main;work 3\nmain;rest 2\nmain;torn\nmain;wait 1\n")
        self.launch(path)
        self.keys(*["Tab"] * 30, *["shift+Tab"] * 30)
        self.desktop.activate("select", "work")
        self.assert_state("select", "work")

    def test_the_view_becomes_the_range(self):
        self.launch(SAMPLE)
        self.desktop.activate("view", "timeline")
        self.settle()
        self.keys(*"wwwwt")
        self.desktop.activate("view", "flame")
        self.settle()
        path = self.scratch / "part.folded"
        self.desktop.activate("export-to", ("folded", str(path)))
        stacks = wait_for(lambda: path.exists() and path.read_text(), "the export")
        self.assertIn("residual_add", stacks)
        self.assertNotIn("embed", stacks)
