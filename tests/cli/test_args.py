import json
import math
import os
import struct

from support.args_dump import floats, record, write_dump
from support.programs import ScratchTest

MATRIX = record(0x200000a00, 0, "input", "before", "FLOAT32", [2, 3], floats(1, -2.25, 3, 4, 5, 6.5),
                is_contiguous=False, strides=[8, 1], start_offset=10)
MATRIX_TEXT = """\
# task_id: 0x0000000200000a00
# role: input
# stage: before_dispatch
# arg_index: 0
# dtype: FLOAT32
# kind: tensor
# is_contiguous: False
# shape: [2, 3]
# strides: [8, 1]
# start_offset: 10

# Overview:
    1 -2.25     3
    4     5   6.5

# Detail:
[0, 0] 1
[0, 1] -2.25
[0, 2] 3
[1, 0] 4
[1, 1] 5
[1, 2] 6.5
"""


class ArgsTest(ScratchTest):
    def report(self, *arguments):
        return json.loads(self.cli("args", *arguments, "--format", "json").stdout)

    def test_text_of_a_record_and_of_the_listing(self):
        dump = write_dump(self.scratch, [MATRIX, {**MATRIX, "role": "inout"}])
        self.assertEqual(self.cli("args", dump, "-i", "0").stdout, MATRIX_TEXT)
        lines = self.cli("args", self.scratch, "-r", "inout").stdout.splitlines()
        self.assertEqual(lines[0], "Filtered: 1/2 args")
        self.assertEqual(lines[3].split()[:4], ["1", "0x0000000200000a00", "before", "inout"])

    def test_export_keeps_every_execution(self):
        write_dump(self.scratch / "outputs/newest", [MATRIX, MATRIX])
        for folder, flags in ("txt", []), ("else/where", ["-o", "else/where"]):
            self.cli("args", "--export", *flags)
            self.assertEqual({path.name: path.read_text() for path in (self.scratch / folder).iterdir()},
                             {f"task_0x0000000200000a00_before_in0{end}.txt": MATRIX_TEXT for end in ("", "_2")})

    def test_every_half_precision_value(self):
        data = struct.pack("<65536H", *range(65536))
        report = self.report(write_dump(self.scratch, [record(1, 0, "output", "after", "float16", [65536], data)]),
                             "-i", "0")
        self.assertEqual([row["text"] for row in report["values"]],
                         [f"{value:.4g}" for value in struct.unpack("<65536e", data)])
        self.assertEqual([report[key] for key in ("nan_count", "inf_count", "zero_count", "max")], [2046, 2, 2, 65504])

    def test_other_types(self):
        cases = [("INT64", struct.pack("<q", -2**63), str(-2**63), -2.0**63), ("INT8", b"\xff", "-1", -1),
                 ("UINT64", b"\xff" * 8, str(2**64 - 1), 2.0**64), ("BOOL", b"\x02", "True", 1),
                 ("BFLOAT16", b"\xc0\x3f", "1.5", 1.5), ("FP8E4M3FN", b"\x7e", "0x7e", 448),
                 ("FP8E8M0", b"\x80", "0x80", 2), ("FP4E2M1", b"\x7f", "0x7f", 0), ("NEW", b"\x05", "0x05", None)]
        dump = write_dump(self.scratch, [record(1, 0, "input", "before", case[0], [], case[1]) for case in cases])
        for index, (dtype, _, text, mean) in enumerate(cases):
            report = self.report(dump, "-i", str(index))
            self.assertEqual(report["values"], [{"at": [], "text": text}], dtype)
            self.assertTrue(report["mean"] == mean or math.isclose(report["mean"], mean), dtype)

    def test_scalars(self):
        cases = [("FLOAT32", 2, "2.0"), ("FLOAT32", None, "nan"), ("FLOAT32", "-$Inf", "-inf"), ("INT8", 255, "-1"),
                 ("BOOL", True, "true"), ("UINT64", 2**64 - 1, str(2**64 - 1))]
        dump = write_dump(self.scratch, [record(1, 0, "input", "before", dtype, [], kind="scalar", value=value)
                                         for dtype, value, _ in cases])
        self.assertEqual([row["value"] for row in self.report(dump)["args"]], [case[2] for case in cases])

    def test_bytes_beyond_the_payload_are_not_invented(self):
        dump = write_dump(self.scratch, [MATRIX, {**MATRIX, "bin_offset": 2**63 - 1, "bin_size": 2**63 - 1}])
        os.truncate(dump / "args.bin", 10)
        self.assertIn("2 records are short", self.cli("args", dump).stderr)
        self.assertEqual([self.report(dump, "-i", index)["elements"] for index in "01"], [2, 0])

    def test_payload_cannot_be_elsewhere(self):
        self.assertIn("bin_file", self.cli("args", write_dump(self.scratch / "a", [MATRIX], bin_file="../args.bin"),
                                           status=1).stderr)
        dump = write_dump(self.scratch / "b", [MATRIX])
        (dump / "args.bin").rename(self.scratch / "outside")
        (dump / "args.bin").symlink_to(self.scratch / "outside")
        self.assertEqual(self.report(dump)["args"][0]["state"], "missing")
        self.assertIn("payload", self.cli("args", dump, "-i", "0", status=1).stderr)

    def test_bad_records_are_named(self):
        for number, (key, value) in enumerate([("task_id", "t1"), ("role", 1), ("shape", [-1]), ("bin_size", -1),
                                               ("shape", [2**40, 2**40]), ("shape", [1] * 9), ("dtype", None)]):
            dump = write_dump(self.scratch / str(number), [MATRIX, {**MATRIX, key: value}])
            self.assertIn(f"record 1 has no usable {key}", self.cli("args", dump, status=1).stderr)

    def test_filters(self):
        dump = write_dump(self.copy_sample("run"), [MATRIX, {**MATRIX, "task_id": "0x0000000100000022"}])
        for task in "r1t34", "0X100000022", str(0x100000022):
            self.assertEqual([row["index"] for row in self.report(dump, "-t", task)["args"]], [1])
        for flags, words in (["-t", "5"], "not found"), (["-a", "1"], "no args match"), (["-i", "2"], "out of range"):
            self.assertIn(words, self.cli("args", dump, *flags, status=1).stderr)
        self.cli("args", dump, "--stage", "during", status=2)
        self.assertIn("simpler-args-dump", self.cli("info", dump).stdout)
