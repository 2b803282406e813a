"""What people do in the real window: how long each thing takes, and how long it holds the main thread."""

import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from support.desktop import Desktop
from support.probe import ProbedWindow

HOLD_GOAL_MS = 50
CANVASES = ("MsTimelineView", "MsGraphView", "MsFlameView", "MsTensorView")
PAGES = ("overview", "timeline", "graph", "flame", "reports", "args", "instructions")


class Tour:
    """Goes through every page that an input has, and prints a row for each action."""

    def __init__(self, window, title):
        self.window, self.title, self.page = window, title, ""
        self.activate = window.desktop.activate

    @contextmanager
    def timed(self, action):
        before, start = self.window.holds(), time.monotonic()
        yield
        self.window.settle()
        after = self.window.holds()
        print(f"| {self.title} | {self.page} | {action} | {max(after.last_busy_ms / 1000 - start, 0):.2f} s "
              f"| {(after.cpu_ms - before.cpu_ms) / 1000:.2f} s | {after.own_ms} ms | {after.whole_ms} ms "
              f"| {'**missed**' if after.own_ms > HOLD_GOAL_MS else ''} |", flush=True)

    def keys(self, action, *keys):
        with self.timed(action):
            self.window.input("key", *keys)

    def press(self, action, **fields):
        """Returns whether there is such a widget."""
        if widget := self.window.find(**fields):
            with self.timed(action):
                self.window.click(widget.at())
        return widget is not None

    def choose_next(self, action, drop_down):
        if self.press(f"{action}: list", id=drop_down):
            self.keys(action, "Down", "Return")

    def type_in(self, action, entry, text):
        self.window.click(entry.at())
        with self.timed(action):
            self.window.input("type", text)
        self.keys(f"{action}: clear", "ctrl+a", "BackSpace")

    def use_canvas(self, canvas):
        with self.timed("hover"):
            self.window.input(*(word for step in range(1, 10)
                                for word in ("mousemove", *canvas.at(step / 10, step / 20), "sleep", 0.02)))
        with self.timed("select"):
            self.window.click(canvas.at(0.5, 0.25))
        self.keys("zoom", *"0wwww")
        self.keys("pan", "d", "Next", "End", "Home")
        self.keys("follow", "period", "bracketleft", "bracketright", "b", "e")
        self.keys("zoom out", "0")

    def search(self):
        with self.timed("search"):
            self.window.input("key", "ctrl+f", "type", "[ae1]")
        self.keys("next match", "Return", "Return")
        self.keys("end search", "Escape")

    def use_table(self):
        if not (table := self.window.find(type="MsTableView")):
            return
        with self.timed("sort a table"):
            self.window.click((table.x + 30, table.y + 8))
        with self.timed("choose a row"):
            self.window.click((table.x + 30, table.y + 40))
        self.keys("scroll a table", "Next", "End")
        filters = [widget for widget in self.window.widgets() if widget.id == "filter"]
        self.type_in("filter a table", filters[-1], "1")

    def visit_timeline(self, canvas):
        self.type_in("filter lanes", self.window.find(id="filter"), "[12]$")
        with self.timed("select a range"):
            self.window.drag(canvas.at(0.25, 0.3), canvas.at(0.95, 0.3))
        self.use_table()
        self.window.click(canvas.at(0.5, 0.25))
        self.press("all arrows", id="arrows")
        self.press("overhead", id="overhead")
        self.choose_next("change path", "path_kind")
        if self.press("what-if", id="what_if") and (slider := self.window.find(type="GtkScale")):
            with self.timed("move a slider"):
                self.window.drag(slider.at(0.5, 0.3), slider.at(0.1, 0.3))

    def visit_graph(self, canvas):
        self.choose_next("change edge mode", "mode")
        self.press("unfold", id="fold")
        self.choose_next("change colouring", "coloring")

    def visit_flame(self, canvas):
        self.use_table()
        self.press("reverse", id="reversed")
        self.choose_next("change part", "part")

    def visit_reports(self, canvas):
        strip = [widget for widget in self.window.widgets() if widget.type == "GtkStackSwitcher"]
        strip = max((switcher for switcher in strip if switcher.y < 160), key=lambda switcher: switcher.y)
        for tab in self.window.widgets():
            if tab.type == "GtkLabel" and strip.y <= tab.y < strip.y + strip.height and tab.x < 1000:
                with self.timed(f"report: {tab.text}"):
                    self.window.click(tab.at())
                self.use_table()

    def visit_args(self, canvas):
        self.use_table()
        self.press("heat map", id="heat")
        self.press("scan", id="scan")

    def visit(self, page):
        self.page = page
        with self.timed("switch page"):
            self.activate("view", page)
        canvas = next((widget for widget in self.window.widgets() if widget.type in CANVASES), None)
        if canvas:
            self.use_canvas(canvas)
            self.search()
        getattr(self, f"visit_{page}", lambda canvas: self.use_table())(canvas)
        if self.press("export menu", id="export"):
            self.window.input("key", "Escape")

    def run(self, path):
        with self.timed("open"):
            self.window.open(path)
        if not (self.window.find(type="MsRunView") or self.window.find(type="MsRunList")):
            raise RuntimeError(f"{path} was refused")
        titles = {widget.text.lower()[:3] for widget in self.window.widgets() if widget.y < 50}
        for page in PAGES:
            if page[:3] in titles:
                self.visit(page)
        self.page = ""
        with self.timed("select by name"):
            self.activate("select", "no such name")
        with self.timed("reload"):
            self.activate("reload")
        if self.window.find(id="compare"):
            with self.timed("compare"):
                self.activate("compare-with", str(path))
            with self.timed("close the comparison"):
                self.activate("close-tab")
        with self.timed("close the tab"):
            self.activate("close-tab")


def tour(inputs):
    """`inputs` yields titles and paths. Each gets a new window."""
    print("\n| Input | Page | Action | Until idle | CPU | Longest hold | With compositing | |\n"
          "|---|---|---|--:|--:|--:|--:|---|", flush=True)
    with tempfile.TemporaryDirectory() as home, Desktop(Path(home)) as desktop:
        for title, path in inputs:
            window = ProbedWindow(desktop)
            window.settle()
            Tour(window, title).run(path.resolve())
            window.quit()
