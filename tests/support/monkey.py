"""Does things at random in the window, without waiting for them to finish."""

import random
from collections import deque

KEYS = """w s a d f 0 plus minus BackSpace Left Right Up Down shift+Up shift+Down Prior Next Home End comma period
bracketleft bracketright b e m p q r 1 2 3 4 5 6 7 Escape Return shift+Return space Tab shift+Tab Menu F10 slash ctrl+f
ctrl+a ctrl+c ctrl+e ctrl+shift+c ctrl+Tab ctrl+shift+Tab""".split()
TEXTS = ["a", "1", "r1t", "t2", "gemm", ".*", "(", "[a-", "0", "-1", "1e99", "99999999999999999999", "%s%n", "<b>&"]
LABELS = ["", "r1t34", "t2", "gemm", "main", "arg#0", "arg#3", "attention", "no such thing"]
FORMATS = ["chrome", "perfetto", "speedscope", "folded", "svg", "png", "pdf", "html", "dot", "csv", "markdown", "json"]
CONTROLS = {"GtkButton", "GtkToggleButton", "GtkCheckButton", "GtkModelButton", "GtkSwitch", "GtkScale", "GtkText",
            "GtkExpander", "GtkListItemWidget", "AdwActionRow", "AdwPreferencesRow", "AdwTab"}
SURFACES = {"MsWindow", "GtkPopover", "GtkPopoverMenu", "GtkTooltipWindow"}
MAX_TABS = 4


class Monkey:
    def __init__(self, window, paths, scratch, seed):
        self.window, self.paths, self.scratch = window, paths, scratch
        self.random = random.Random(seed)
        self.unopened = []
        self.widgets = []
        self.history = deque(maxlen=30)
        self.seen = set()  # the types of widget

    def activate(self, action, parameter=None):
        """An action that is disabled does nothing."""
        self.history.append((action, parameter))
        self.window.desktop.activate(action, parameter)

    def do(self, method, *arguments):
        self.history.append((method, *arguments))
        getattr(self.window, method)(*arguments)

    def pick_point(self, is_wanted):
        widget = self.random.choice([widget for widget in self.widgets if is_wanted(widget)] or self.widgets[:1])
        return widget.at(self.random.random(), self.random.random() ** 2)

    def pick_on_canvas(self):
        return self.pick_point(lambda widget: widget.type.startswith("Ms") and widget.type.endswith("View")
                               and widget.type not in ("MsRunView", "MsDocumentView"))

    def press_keys(self):
        self.do("input", "key", "--delay", 1, *self.random.choices(KEYS, k=self.random.randint(1, 4)))

    def type_text(self):
        self.do("click", self.pick_point(lambda widget: widget.type == "GtkText"))
        self.do("input", "type", "--delay", 1, "--", self.random.choice(TEXTS))

    def is_in_menu(self):
        return any("Popover" in widget.surface for widget in self.widgets)

    def click_control(self):
        in_menu = self.is_in_menu()
        self.do("click", self.pick_point(lambda widget: widget.type in CONTROLS
                                         and ("Popover" in widget.surface) == in_menu))

    def click_canvas(self):
        self.do("click", self.pick_on_canvas(), self.random.choice((1, 1, 2)), self.random.choice((1, 1, 1, 1, 2, 3)))

    def drag(self):
        start = self.random.choice((self.pick_on_canvas(), self.pick_on_canvas(), self.pick_point(
            lambda widget: widget.type == "GtkScale" or widget.type == "GtkPanedHandle")))
        self.do("drag", start, self.pick_on_canvas(), self.random.choice((1, 1, 1, 2)), 2)

    def interrupt_drag(self):
        self.do("input", "mousemove", *self.pick_on_canvas(), "mousedown", 1, "mousemove_relative", 20, 9)
        self.random.choice((self.press_keys, self.reload, self.close_tab, self.switch_page, self.resize))()
        self.do("input", "mousemove_relative", 20, 9, "mouseup", 1)

    def turn_wheel(self):
        modifier = self.random.choice(("ctrl", "ctrl", "shift", "alt"))
        self.do("input", "mousemove", *self.pick_on_canvas(), "keydown", modifier, "click", "--delay", 1, "--repeat",
                self.random.randint(1, 20), self.random.choice((4, 4, 5, 6, 7)), "keyup", modifier)

    def switch_page(self):
        self.activate(*self.random.choice([("side", "host"), ("side", "device")] + [
            ("view", page) for page in "overview timeline timeline graph flame reports args instructions".split()]))

    def select(self):
        self.activate("select", self.random.choice(LABELS))

    def export(self):
        self.activate("export-to", (self.random.choice(FORMATS), str(self.scratch / "export")))

    def resize(self):
        """A user who reaches for the window's edge closes any menu."""
        size = self.random.randint(400, 1500), self.random.randint(300, 950)
        if not self.is_in_menu():
            self.do("input", "windowsize", self.window.id, *size)

    def reload(self):
        self.activate("reload")

    def compare(self):
        self.activate(*self.random.choice((("compare-with", str(self.random.choice(self.paths))),
                                           ("compare-with-tab", self.random.randrange(MAX_TABS)),
                                           ("compare-with-latest",))))

    def open_tab(self):
        self.unopened = self.unopened or self.random.sample(self.paths, len(self.paths))
        self.do("open", self.unopened.pop())

    def close_tab(self):
        self.activate("close-tab")

    def rest(self):
        self.do("input", "sleep", 0.2)

    def close_dialog(self, dialog):
        """Nothing else is done in a dialog, through which any file could be reached."""
        self.window.desktop.run("xdotool", "search", "--onlyvisible", "--name", f"^{dialog.text}$",
                                "windowfocus", "%1", "key", "--window", 0, "Escape", check=False)
        self.do("input", "key", "Escape", "windowfocus", self.window.id)

    def act(self):
        # A drag may have moved the window, and GDK cannot place a menu whose button is off the screen.
        self.window.desktop.run("xdotool", "windowmove", self.window.id, 0, 0, check=False)
        self.widgets = self.window.widgets()
        types = [widget.type for widget in self.widgets]
        self.seen.update(types)
        if "MsWindow" not in types:
            raise AssertionError("the window has closed")
        if dialog := next((widget for widget in self.widgets if widget.surface not in SURFACES), None):
            self.close_dialog(dialog)
        elif "MsTab" not in types:
            self.open_tab()
        elif types.count("AdwTab") > MAX_TABS:
            self.close_tab()
        else:
            weights = {self.press_keys: 25, self.click_control: 30, self.click_canvas: 16, self.drag: 7,
                       self.turn_wheel: 5, self.type_text: 4, self.switch_page: 6, self.select: 3, self.export: 2,
                       self.interrupt_drag: 1, self.resize: 1, self.reload: 1.5, self.compare: 1, self.rest: 1,
                       self.open_tab: 2, self.close_tab: 1 if "MsRunView" in types else 30}
            self.random.choices(list(weights), list(weights.values()))[0]()
