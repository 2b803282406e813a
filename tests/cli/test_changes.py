import json

from support.captures import write_chain
from support.programs import SAMPLE, ScratchTest


class ChangesTest(ScratchTest):
    def setUp(self):
        super().setUp()
        write_chain(self.scratch / "before", (180, 700, 100))
        write_chain(self.scratch / "after", (180, 701, 100))

    def report(self, *arguments, status=0):
        return json.loads(self.cli(*arguments, "--format", "json", status=status).stdout)

    def test_a_change_that_just_meets_the_limit_passes(self):
        self.assertIs(self.report("compare", "before", "after", "--fail-above", "0.1")["exceeded"], False)
        failed = self.report("compare", "before", "after", "--fail-above", "0.099", status=3)
        self.assertEqual([(row["family"], row["kind"], row["delta_us"]) for row in failed["account"]],
                         [("gemm", "compute", 1)])

    def test_noise_is_not_read_as_gain(self):
        write_chain(self.scratch / "noisy", (180, 2000, 100), (180, 650, 100), (180, 710, 100))
        self.assertIn("within the spread", self.cli("compare", "noisy", "after").stdout)
        write_chain(self.scratch / "after", (180, 500, 100))
        self.assertIn("The run is 20.8 % shorter", self.cli("compare", "noisy", "after").stdout)
        self.assertEqual(self.report("compare", "noisy", "noisy", "--before-run", "1")["delta_us"], 60)

    def test_profiles(self):
        (self.scratch / "a.folded").write_text("main;f 30\nmain;g 10\n")
        (self.scratch / "b.folded").write_text("main;f 60\nmain;h 20\n")
        functions = self.report("compare", "a.folded", "b.folded", "--normalize")["functions"]
        self.assertEqual([(row["name"], row["self_delta"]) for row in functions],
                         [("g", -20), ("h", 20), ("f", 0), ("main", 0)])
        self.assertIn("unit", self.cli("compare", "a.folded", "after", status=1).stderr)

    def test_names_stay_text_in_a_comparison(self):
        page = self.cli("compare", SAMPLE, self.copy_sample_with_awkward_names(), "--format", "html").stdout
        self.assertIn("&lt;/script&gt;", page)
        self.assertNotIn("</script>", page)

    def test_what_if(self):
        report = self.report("what-if", "before", "--scale", "gemm=.5", "--scale", "r0t3=0", "--no-scheduler-delay")
        self.assertEqual((report["estimate_us"], report["bound_us"], report["scaled_tasks"]), (530, 530, 2))
        self.assertEqual(self.report("what-if", "before")["gains"][0],
                         {"family": "gemm", "gain_us": 350, "gain_pct": 35})

    def test_refusals(self):
        for flags in (["--scale", "gemm"], ["--scale", "gemm=-1"], ["--scale", "gemm=0.1234"], ["--drop-edge", "r0t1"]):
            self.cli("what-if", "before", *flags, status=2)
        for flags, word in ((["--scale", "gem=2"], "name"), (["--drop-edge", "r0t1:r0t3"], "edge"),
                            (["--scale", "gemm=9000000000000000"], "longer")):
            self.assertIn(word, self.cli("what-if", "before", *flags, status=1).stderr)
        self.cli("compare", "before", status=2)
        self.cli("compare", "before", "after", "--fail-above", "5%", status=2)
