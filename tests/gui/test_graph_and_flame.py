import json

from support.desktop import WindowTest
from support.programs import SAMPLE

MIDDLE = (550, 480)
FLAME_TOP, FLAME_ROW = 85, 19


class GraphTest(WindowTest):
    def test_one_selection_in_every_page(self):
        self.launch(SAMPLE / "deps.json", title="^decode-layer ")
        self.assert_state("view", "graph")
        self.keys("slash")
        self.input("type", "softmax")
        self.keys("Return", "Escape")
        self.assert_state("select", "r1t34")

        # The task that was fitted is in the middle.
        self.keys("f", "Escape")
        self.assert_state("select", "")
        self.click(*MIDDLE)
        self.assert_state("select", "r1t34")
        self.keys("e")
        self.assert_state("select", "r1t26 -> r1t34")
        self.keys("bracketleft")
        self.assert_state("select", "r1t26")

        self.desktop.activate("view", "timeline")
        self.settle()
        self.keys("bracketright")
        self.assert_state("select", "r1t34")


class FlameTest(WindowTest):
    def click_frame(self, x, depth):
        self.click(x, FLAME_TOP + FLAME_ROW * depth + FLAME_ROW // 2)

    def test_zoom_and_search(self):
        (self.scratch / "stacks").mkdir()
        (self.scratch / "stacks/1.folded").write_text("main;parse;<b>lex 60\n")
        (self.scratch / "stacks/2.folded").write_text("main;emit;write 25\nmain;emit;flush 15\n")
        self.launch(self.scratch / "stacks")
        self.assert_state("view", "flame")
        self.click_frame(100, 3)
        self.assert_state("select", "<b>lex")
        self.keys("Escape")
        self.click_frame(900, 2)
        self.assert_state("select", "emit")
        self.click_frame(100, 3)
        self.assert_state("select", "write")
        self.keys("slash")
        self.input("type", "^f.u")
        self.keys("Return")
        self.assert_state("select", "flush")

    def test_it_follows_the_range_on_the_timeline(self):
        events = [{"ph": "X", "name": "long", "ts": 0, "dur": 80}, {"ph": "X", "name": "short", "ts": 80, "dur": 20}]
        (self.scratch / "trace.json").write_text(json.dumps(events))
        self.launch(self.scratch / "trace.json")
        self.drag(980, 400, 1060, 400)
        self.desktop.activate("view", "flame")
        self.settle()
        self.click_frame(100, 1)
        self.assert_state("select", "short")
