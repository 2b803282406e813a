import csv
import gzip
import io
import json
import os
import re
import subprocess

from support.programs import BUILD, SAMPLE, ScratchTest

RECORDS = "chip_swimlane_records.json"


class CommandLineTest(ScratchTest):
    def test_every_command_has_help_and_four_formats(self):
        commands = re.findall(r"^  ([a-z-]+)  +[A-Z]", self.cli("--help").stdout, re.MULTILINE)
        self.assertLessEqual({"info", "stats", "critical-path"}, set(commands))
        for command in commands:
            self.assertIn(f"{command} ", self.cli(command, "--help").stdout)
        for command in ("info", "stats", "critical-path"):
            self.assertIn("rms_norm" if command != "info" else "AIC_0", self.cli(command, SAMPLE).stdout)
            self.assertTrue(self.cli(command, SAMPLE, "--format", "markdown").stdout.startswith("# "))
            self.assertIsInstance(json.loads(self.cli(command, SAMPLE, "--format", "json").stdout), dict)
            rows = list(csv.reader(io.StringIO(self.cli(command, SAMPLE, "--format", "csv").stdout)))
            self.assertEqual(len({len(row) for row in rows}), 1)

    def test_the_sample_has_a_stall_worth_finding(self):
        run = json.loads(self.cli("critical-path", SAMPLE, "--format", "json").stdout)["runs"][0]
        worst = max(run["observed_path"], key=lambda step: step["stall_us"])
        self.assertEqual(worst["name"], "rms_norm")
        self.assertGreater(worst["stall_us"], run["makespan_us"] / 10)

    def test_usage_errors(self):
        for arguments in ([], ["stats", SAMPLE, "--run", "x"], ["info", SAMPLE, "--format", "xml"], ["nosuch", SAMPLE],
                          ["critical-path", SAMPLE, "--report", "a/b.md"], ["info", SAMPLE, SAMPLE], ["info", "--no"]):
            self.assertEqual(self.cli(*arguments, status=2).stdout, "")

    def test_bad_input_gets_one_message(self):
        run = self.copy_sample("cut\x1b[31m")
        (run / RECORDS).write_bytes((run / RECORDS).read_bytes()[:5000])
        done = self.cli("stats", run, status=1)
        self.assertRegex(done.stderr, rf"\Amakespan-cli: .*cut\\x1b\[31m/{RECORDS}: line 1, byte 5000: .*JSON.*\n\Z")

    def test_an_empty_file_and_an_unknown_core_are_named(self):
        (self.scratch / "empty").touch()
        self.assertIn("is empty", self.cli("info", "empty", status=1).stderr)
        records = self.copy_sample("run") / RECORDS
        records.write_text(records.read_text().replace('"aic"', '"aic "', 1))
        self.assertIn("neither aic nor aiv", self.cli("info", "run").stderr)

    def test_the_newest_run_is_the_default(self):
        self.assertIn("outputs", self.cli("stats", status=1).stderr)
        for name, time in (("b", 1000), ("a", 2000), ("c", 1500)):
            os.utime(self.copy_sample(f"outputs/{name}") / RECORDS, (time, time))
        self.assertEqual(json.loads(self.cli("critical-path", "--format", "json").stdout)["runs"][0]["directory"], "a")
        self.assertIn("several", self.cli("stats", "outputs", status=1).stderr)

    def test_reports_are_written_beside_captures_and_never_over_them(self):
        runs = [self.copy_sample(f"tree/rank{rank}/d0") for rank in range(3)]
        (runs[2] / "deps.json").unlink()
        self.assertIn("deps.json", self.cli("critical-path", "tree", "--report", "r.md").stderr)
        self.assertIn("## rank1/d0 / run 0", (runs[1] / "r.md").read_text())
        self.assertFalse((runs[2] / "r.md").exists())
        for flags in (["--report", "deps.json"], ["-o", runs[0] / "deps.json"]):
            self.assertIn("input", self.cli("critical-path", runs[0], *flags, status=1).stderr)
        self.cli("critical-path", "tree", "-o", runs[0] / "deps.json", status=1)
        self.assertEqual((runs[0] / "deps.json").read_bytes(), (SAMPLE / "deps.json").read_bytes())

    def test_files_as_people_save_them(self):
        def answer(run, **environment):
            return self.cli("critical-path", run, "--format", "json", **environment).stdout

        expected = answer(self.copy_sample("plain/运行 1"))
        run = self.copy_sample("saved/运行 1")
        for file in list(run.iterdir()):
            text = json.dumps(json.loads(file.read_text()), indent=2, sort_keys=True).replace("\n", "\r\n")
            file.with_suffix(".json.gz").write_bytes(gzip.compress(text.encode("utf-16")))
            file.unlink()
        subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", self.scratch / "de_DE.UTF-8"], check=True)
        german = {"LOCPATH": str(self.scratch), "LC_ALL": "de_DE.UTF-8"}
        self.assertRegex(self.cli("stats", run, **german).stdout, r"\d,\d\d µs")
        self.assertEqual(answer(run, **german), expected)

    def test_chinese_is_for_people_only(self):
        subprocess.run(["localedef", "-i", "zh_CN", "-f", "UTF-8", self.scratch / "zh_CN.UTF-8"], check=True)
        chinese = {"LOCPATH": str(self.scratch), "LC_ALL": "zh_CN.UTF-8", "MAKESPAN_LOCALEDIR": str(BUILD / "po")}
        trace = self.scratch / "trace.json"
        trace.write_text('[{"ph": "X", "pid": 1, "tid": 2, "name": "f", "ts": 0, "dur": 1}]')
        self.assertIn("因果链", self.cli(SAMPLE, **chinese).stdout)
        for arguments in (["deps", SAMPLE], ["wait-reduction", SAMPLE],
                          *(["export", path, "--to", "chrome", "-o", "/dev/stdout"] for path in (SAMPLE, trace)),
                          *([command, SAMPLE, "--format", kind] for kind in ("json", "csv")
                            for command in ("info", "stats", "summary", "overhead", "critical-path", "top"))):
            self.assertEqual(self.cli(*arguments, **chinese).stdout, self.cli(*arguments).stdout, arguments)
