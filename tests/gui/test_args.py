from support.args_dump import make_spoilt_chain, write_dump
from support.desktop import WindowTest

TASKS = [0x100000000 + local for local in (20, 21, 22)]
TASK_LINK = (1355, 187)
SCAN, NEXT_NAN, HEAT_MAP = (893, 66), (1010, 403), (345, 403)
FIRST_CELL = (150, 455)
EXPORT = (1025, 66)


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
