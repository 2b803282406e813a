import json

from support import cerebras
from support.desktop import WindowTest, wait_for

TILES = [(1210, 238), (1250, 238), (1290, 238)]
CHANNELS, CALLS, BIN = (862, 66), (830, 116), (862, 422)
DISASSEMBLE = (1025, 66)


class CerebrasTest(WindowTest):
    def setUp(self):
        super().setUp()
        self.sample = cerebras.write_sample(self.scratch / "run")
        self.launch(self.sample)

    def show(self, page):
        self.desktop.activate("view", page)
        self.settle()

    def export(self, kind):
        path = self.scratch / "export"
        path.unlink(missing_ok=True)
        self.desktop.activate("export-to", (kind, str(path)))
        wait_for(path.exists, "the export")
        return path.read_text()

    def events(self):
        return json.loads(self.export("chrome"))["traceEvents"]

    def tiles_shown(self):
        return sorted({event["pid"] - 1 for event in self.events() if event["ph"] != "M"})

    def row(self):
        self.keys("ctrl+c")
        return self.clipboard().split("\t")

    def test_the_map_picks_tiles_for_every_page(self):
        self.click(*TILES[1])
        self.assertEqual(self.tiles_shown(), [1])
        self.keys("shift+Right")
        self.assertEqual(self.tiles_shown(), [1, 2])
        self.show("flame")
        self.assertEqual(self.export("folded"), "")
        self.input("keydown", "ctrl", "mousemove", *TILES[0], "sleep", 0.05, "click", 1, "keyup", "ctrl")
        self.assertIn("task 3;main;outer;wait 7", self.export("folded"))
        self.show("timeline")
        self.drag(*TILES[0], *TILES[1])
        self.assertEqual(self.tiles_shown(), [0, 1])
        self.keys("Escape")
        self.assertEqual(self.tiles_shown(), [0, 1, 2])

    def test_channels_change_without_reading_the_run_again(self):
        self.click(*TILES[0])
        self.keys("shift+Right")
        (self.sample / "simfab_traces").rename(self.scratch / "elsewhere")
        self.click(*CHANNELS)
        self.click(*CALLS)
        self.click(*BIN)
        self.input("type", "10")
        self.keys("Escape")
        events = self.events()
        self.assertNotIn("X", {event["ph"] for event in events})
        self.assertEqual([event["args"]["value"] for event in events if event["name"] == "backpressure L0"], [6, 5])
        self.assertEqual(self.tiles_shown(), [0, 1])

    def test_instructions_follow_the_selection_and_the_search(self):
        self.keys("slash")
        self.input("type", "scheduler")
        self.keys("Return", "Escape")
        self.show("instructions")
        self.assertEqual(self.row()[0], "100")
        self.keys("Up")
        self.assert_state("select", "wait")
        self.assertEqual(self.row()[0], "35")

        self.keys("slash")
        self.input("type", "o*r")
        self.keys("Return", "Escape")
        self.assert_state("select", "outer")
        self.assertEqual(self.row()[3:6], ["outer", "mov", "0x0002"])

        objdump = self.scratch / "objdump"
        objdump.write_text("#!/bin/sh\nprintf 'Disassembly of section .text:\\n 120: 6f 7c \\tadd r1\\n'\n")
        objdump.chmod(0o755)
        self.click(*DISASSEMBLE)
        self.answer_dialog("llvm-objdump", objdump)
        self.assertIn("add r1", self.row())
