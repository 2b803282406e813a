import json
from array import array

from support.args_dump import make_spoilt_chain, write_dump
from support.desktop import WindowTest

TASKS = [0x100000000 + local for local in (20, 21, 22)]
TASK_LINK = (1355, 187)
SCAN, NEXT_NAN, HEAT_MAP = (893, 66), (1010, 403), (345, 403)
FIRST_CELL = (150, 455)
EXPORT = (1025, 66)
HEAT_MAP_OF_A_PLANE, MAP_EDGE = (175, 381), (6, 600)


class ArgsTest(WindowTest):
    def test_from_the_scan_to_the_element_and_its_task(self):
        dump = write_dump(self.copy_sample("spoilt"), make_spoilt_chain(TASKS))
        self.launch(dump / "args_dump.json", title="^spoilt ")
        self.assert_state("view", "args")
        self.click(*SCAN)
        self.click(*NEXT_NAN)
        self.keys("ctrl+c")
        self.assertEqual(self.clipboard().strip(), "nan")
        self.click(*HEAT_MAP)
        self.click(*TASK_LINK)
        self.assert_state("select", "r1t21")
        self.assert_state("view", "timeline")

    def test_a_dump_by_itself_and_its_export(self):
        self.launch(write_dump(self.scratch / "alone", make_spoilt_chain()[-1:]).parent)
        self.assert_state("view", "args")
        self.click(*SCAN)
        self.click(*FIRST_CELL)
        self.keys("ctrl+a", "ctrl+c")
        self.assertEqual(self.clipboard().strip(), "1\t2\t3\t4\ninf\tnan")
        (self.scratch / "texts").mkdir()
        self.click(*EXPORT)
        self.answer_dialog("Export Records as Text", self.scratch / "texts")
        self.settle()
        self.assertEqual([path.name for path in (self.scratch / "texts").iterdir()],
                         ["task_0x0000000000000003_after_out1.txt"])

    def test_zooming_the_heat_map_resolves_its_blocks(self):
        side, block = 1024, 4
        dump = self.scratch / "large"
        dump.mkdir()
        (dump / "args.bin").write_bytes(array("i", range(side * side)).tobytes())
        (dump / "args_dump.json").write_text(json.dumps({"bin_file": "args.bin", "args": [
            {"task_id": "0x1", "role": "input", "stage": "before_dispatch", "arg_index": 0, "dtype": "INT32",
             "shape": [side, side], "bin_offset": 0, "bin_size": 4 * side * side}]}))
        self.launch(dump)
        self.desktop.activate("select", "arg#0")
        self.assert_state("select", "arg#0")
        self.settle()

        def pick_first_column(n_zooms):
            self.click(*HEAT_MAP_OF_A_PLANE)
            self.input("mousemove", *MAP_EDGE, "keydown", "ctrl", *n_zooms * ("click", 4), "keyup", "ctrl")
            self.click(*MAP_EDGE)
            self.keys("ctrl+c")
            return int(self.clipboard()) % side

        self.assertEqual(pick_first_column(0), block - 1)
        self.assertLess(pick_first_column(20), block - 1)
