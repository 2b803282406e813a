"""What a user has arranged stays as it is, through reloading and changes of layout."""

import json

from support.desktop import Desktop, wait_for
from support.probe import ProbedWindow
from support.programs import SAMPLE, ScratchTest


class MarksTest(ScratchTest):
    def write(self, start, threads):
        self.trace.write_text(json.dumps([
            {"ph": "X", "name": f"step{step}_of_{thread}", "pid": 1, "tid": thread, "ts": start + 10 * step, "dur": 10}
            for thread in threads for step in range(10)]))

    def setUp(self):
        super().setUp()
        self.desktop = self.enterContext(Desktop(self.scratch))
        self.trace = self.scratch / "trace.json"
        self.write(0, range(1, 37))
        self.window = ProbedWindow(self.desktop, self.trace)
        self.window.wait_for_widget(type="MsTimelineView")
        self.window.settle()
        self.view = self.window.find(type="MsTimelineView")

    def tearDown(self):
        self.assertEqual(self.window.quit(), 0)

    def select_at(self, point):
        self.window.click(point)
        self.window.settle()
        return self.desktop.state("select")

    def photograph(self):
        self.window.input("mousemove", 0, 0)
        self.window.settle()
        return self.window.digest_picture("MsTimelineView")

    def reload(self):
        self.desktop.activate("reload")
        self.window.settle()

    def copy_first_total(self):
        table = self.window.find(type="MsTableView")
        self.window.click((table.x + 40, table.y + 36))
        self.window.input("key", "ctrl+c")
        self.window.settle()
        return self.desktop.run("xclip", "-selection", "clipboard", "-o")

    def test_reloading_keeps_the_marks_and_the_search(self):
        pictures = [self.photograph()]
        for words in (["mousemove", *self.view.at(0.4, 0.5), "click", 1, "key", "Escape", "m"],
                      ["mousemove", *self.view.at(0.4, 0.6), "key", "p"], ["key", "ctrl+f", "type", "step[34]"]):
            self.window.input(*words)
            pictures.append(self.photograph())
        self.assertEqual(len(set(pictures)), len(pictures))
        self.reload()
        self.assertEqual(self.photograph(), pictures[-1])
        self.assertIsNotNone(self.window.find(text="72 bars"))

    def test_a_zoom_that_no_longer_fits_leaves_the_window_at_rest(self):
        self.window.input("mousemove", *self.view.at(0.95, 0.5), "click", 1, "key", *"wwww")
        self.photograph()
        self.trace.write_text(json.dumps([{"ph": "X", "name": "short", "ts": 0, "dur": 1}]))
        self.reload()
        self.assertTrue(self.window.comes_to_rest())

    def test_reloading_tells_groups_of_one_name_apart(self):
        self.window.open(SAMPLE)
        self.desktop.find_window(f"^{SAMPLE.name} ")
        self.desktop.activate("view", "timeline")
        before = self.photograph()
        self.reload()
        self.assertEqual(self.photograph(), before)

    def test_the_pointer_passes_over_the_list_of_paths(self):
        self.window.open(SAMPLE)
        self.desktop.find_window(f"^{SAMPLE.name} ")
        self.desktop.activate("view", "timeline")
        self.window.click(self.window.wait_for_widget(id="path_kind").at())
        self.window.wait_for_widget(surface="GtkPopover")
        self.window.settle()
        rows = [widget for widget in self.window.widgets()
                if (widget.surface, widget.type) == ("GtkPopover", "GtkListItemWidget")]
        for row in reversed(rows):
            self.window.input("mousemove", *row.at(0.2))
            self.window.settle()
        self.window.click(rows[-1].at(0.2))
        wait_for(lambda: not self.window.find(surface="GtkPopover"), "the list to close")

    def test_a_range_follows_its_lanes_into_a_later_run(self):
        self.window.drag(self.view.at(0.45, 0.3), self.view.at(0.6, 0.4))
        self.window.wait_for_widget(type="MsTableView")
        before = self.copy_first_total()
        self.assertRegex(before, r"^step[3-5]_of_\d\d?\t")
        self.write(5000, range(37))
        self.desktop.activate("view", "flame")
        self.reload()
        self.desktop.activate("view", "timeline")
        self.window.settle()
        self.assertEqual(self.copy_first_total(), before)

    def test_lanes_stay_put_when_a_range_opens_the_tables(self):
        point = self.view.at(0.5, 0.5)
        before = self.select_at(point)
        self.assertRegex(before, "^step")
        self.window.drag(self.view.at(0.3, 0.3), self.view.at(0.6, 0.4))
        self.window.wait_for_widget(type="MsTableView")
        self.assertEqual(self.select_at(point), before)

    def test_a_tab_that_was_resized_out_of_view_is_drawn(self):
        self.window.open(SAMPLE)
        self.desktop.find_window(f"^{SAMPLE.name} ")
        self.window.input("windowsize", self.window.id, 1000, 400)
        self.window.settle()
        self.window.input("key", "ctrl+Tab")
        self.window.settle()
        self.assertRegex(self.select_at(self.window.find(type="MsTimelineView").at()), "^step")

    def test_a_tab_that_is_dragged_out_comes_back_and_works(self):
        self.window.open(SAMPLE)
        self.desktop.find_window(f"^{SAMPLE.name} ")
        self.window.settle()
        tab = max((widget for widget in self.window.widgets() if widget.type == "AdwTab"), key=lambda tab: tab.x)
        self.window.drag(tab.at(), self.view.at(), steps=30)
        wait_for(lambda: [widget.type for widget in self.window.widgets()].count("AdwTab") == 2, "its return")
        self.desktop.find_window(f"^{SAMPLE.name} ")
        self.window.settle()
        self.desktop.activate("select", "r1t34")
        self.assertEqual(self.desktop.state("select"), "r1t34")

    def test_the_window_takes_input_after_a_reload_under_a_menu(self):
        self.window.click(self.view.at(), button=3)
        self.window.wait_for_widget(type="GtkPopoverMenu")
        self.reload()
        self.assertRegex(self.select_at(self.view.at(0.4, 0.4)), "^step")


class RestTest(ScratchTest):
    def test_no_page_keeps_animating(self):
        desktop = self.enterContext(Desktop(self.scratch, animations=True))
        window = ProbedWindow(desktop, SAMPLE)
        window.wait_for_widget(type="MsRunView")
        for page in ("overview", "timeline", "graph", "flame", "reports"):
            desktop.activate("view", page)
            self.assertTrue(window.comes_to_rest(), page)
        self.assertEqual(window.quit(), 0)
