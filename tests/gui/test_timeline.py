import json
import os

from support.desktop import WindowTest
from support.programs import SAMPLE

# In the sample, with nothing zoomed.
AIC_0_Y, FIRST_ROW_Y = 258, 826
ATTENTION_X, IDLE_X = 400, 640


class TimelineTest(WindowTest):
    def test_zoom_search_select_and_follow(self):
        self.launch(SAMPLE)
        self.desktop.activate("view", "timeline")
        self.settle()
        self.click(ATTENTION_X, AIC_0_Y)
        head = self.assert_state("select", r"r1t\d+")

        # A gap stands for the bar that waited in it.
        self.click(IDLE_X, AIC_0_Y)
        late = self.assert_state("select", rf"(?!{head}$)r1t\d+")

        # Zoomed in about the bar, it reaches to where the cores were idle.
        self.input("mousemove", ATTENTION_X, AIC_0_Y)
        self.keys(*"wwwwwww")
        self.click(IDLE_X, AIC_0_Y)
        self.assert_state("select", head)
        self.keys("0")
        self.click(IDLE_X, AIC_0_Y)
        self.assert_state("select", late)
        self.keys("BackSpace")
        self.click(IDLE_X, AIC_0_Y)
        self.assert_state("select", head)

        # The search box gets letters that are otherwise keys of the window.
        self.keys("Escape", "slash")
        self.input("type", "softmax_m.rge|q1wsad")
        self.keys("Return")
        self.assert_state("select", "r1t34")
        self.keys("Escape")
        self.keys("bracketleft")
        self.assert_state("select", r"r1t(2[6-9]|3[0-3])")
        self.keys("bracketright")
        self.assert_state("select", "r1t34")
        self.keys("bracketright")
        first = self.assert_state("select", r"r1t(3[5-9]|4[0-2])")
        self.keys("comma")
        self.assert_state("select", r"r1t(2[6-9]|3[0-3])")
        self.keys("period")
        self.assert_state("select", first)

    def test_rows_lead_to_their_bars(self):
        self.launch(SAMPLE)
        self.desktop.activate("view", "timeline")
        self.settle()
        self.click(60, FIRST_ROW_Y)
        self.assert_state("select", "rms_norm")
        self.keys("Down", "ctrl+c")
        self.assert_state("select", "up_proj")
        self.assertRegex(self.clipboard(), r"^up_proj\t\d+\.\d\d µs\t")

        self.desktop.activate("view", "reports")
        self.assert_state("view", "reports")
        self.settle()
        self.click(60, 752, count=2)
        self.assert_state("view", "timeline")
        self.assert_state("select", r"\w+")

    def test_a_range_is_totalled(self):
        self.launch(SAMPLE)
        self.desktop.activate("view", "timeline")
        self.settle()
        self.drag(ATTENTION_X - 20, AIC_0_Y, ATTENTION_X + 20, AIC_0_Y + 60)
        self.click(60, FIRST_ROW_Y)
        self.assert_state("select", "attention_aic")

    def test_open_by_dialog_and_a_refusal_leaves_it(self):
        self.launch()
        self.keys("ctrl+shift+o")
        self.answer_dialog("Open Run Folder", self.copy_sample("first <b>&"))
        self.desktop.find_window("^first <b>& ")
        self.desktop.activate("select", "r1t45")

        bad = self.scratch / "bad.json"
        bad.write_text('{"aicore_tasks": [[1, 2')
        self.keys("ctrl+o")
        self.answer_dialog("Open File", bad)
        self.desktop.find_window("^bad.json ")
        self.assert_state("view", "")
        self.keys("ctrl+w")
        self.assert_state("select", "r1t45")

    def test_a_folder_of_runs_is_a_list(self):
        for name, time in (("old", 1000), ("new", 2000)):
            os.utime(self.copy_sample(f"outputs/{name}") / "chip_swimlane_records.json", (time, time))
        self.launch(self.scratch / "outputs")
        self.keys("Return")
        self.desktop.find_window("^outputs/new ")

    def test_closing_a_tab_cancels_its_load(self):
        rows = [[row % 72, row, row, 1 + 10 * row, 9 + 10 * row] for row in range(400_000)]
        big = self.scratch / "big.json"
        big.write_text(json.dumps({"chip_swimlane_level": 1, "metadata": {"clock_freq_hz": 1}, "aicore_tasks": rows}))
        self.launch(SAMPLE)
        self.desktop.run(self.program.args[0], big)
        self.desktop.activate("close-tab")
        self.settle()
        self.desktop.activate("select", "gate_proj")
        self.assert_state("select", "gate_proj")
