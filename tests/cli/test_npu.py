"""Profiles of Intel NPUs: every form of one inference, the exports, and damaged blobs."""

import gzip
import json
import random
import struct
import subprocess

from support import npu
from support.programs import AWKWARD_NAMES, CLI, ScratchTest


class NpuTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.model = npu.make_model()
        self.raw = npu.write_sample(self.scratch / "raw")
        self.blob = self.raw.with_name("model.blob")

    def report(self, command, path, *flags):
        return json.loads(self.cli(command, path, *flags, "--format", "json").stdout)

    def assert_tasks(self, path, model, device="40xx", tolerance_ns=2):
        found = {task["name"]: task for task in self.report("npu-tasks", path)["tasks"]}
        self.assertEqual(set(found), {task.name for task in model})
        for task in model:
            self.assertEqual(found[task.name]["cluster"], task.cluster)
            for key, ticks in (("start_us", task.start), ("duration_us", task.end - task.start)):
                self.assertAlmostEqual(found[task.name][key] * 1000, npu.to_ns(ticks, device), delta=tolerance_ns)

    def refusal(self, *arguments):
        return self.cli("info", *(arguments or [self.raw]), status=1).stderr

    def test_what_if_on_raw_counters(self):
        self.assertLess(self.report("what-if", self.raw, "--scale", "block1/conv=0.5")["delta_us"], -3)
        self.assertEqual(self.report("what-if", self.raw, "--drop-edge", "t0:b0")["dropped_edges"], 1)

    def test_a_wide_barrier_stands_for_its_tasks_on_the_graph_page(self):
        tasks = [npu.Task(f"in{index}", "DMA", index, index + 1, updates=[7]) for index in range(40)]
        raw = npu.RawProfile([*tasks, npu.Task("out", "DMA", 50, 60, waits=[7])]).write(self.scratch / "wide")
        self.cli("export", raw, "--to", "html", "--view", "graph", "-o", "graph.html")
        page = (self.scratch / "graph.html").read_text()
        self.assertEqual((page.count("Producers, by barrier"), page.count("Consumers, by barrier")), (1, 0))

    def test_every_form_gives_the_same_tasks(self):
        self.assert_tasks(npu.write_report(self.scratch / "report/profiling.json", self.model).parent, self.model)
        self.assert_tasks(npu.write_text(self.scratch / "report.txt", self.model), self.model, tolerance_ns=6)
        for device in npu.DEVICES:
            with self.subTest(device):
                model = self.model + [npu.Task("resize?t_Interpolate", "M2I", 5, 30)] * (device == "50xx")
                raw = npu.RawProfile(model, device).write(self.scratch / device)
                self.assert_tasks(raw, model, device, 3)
                self.assertEqual(self.report("info", raw.parent)["device"], "NPU" + device)

    def test_reports_as_users_save_them(self):
        banner = "Parameters:\n    FPGA: 0\n\n"
        for write in (npu.write_report, npu.write_text):
            path = write(self.scratch / "report", self.model)
            text, expected = path.read_text(), self.report("layers", path)
            for content in ((banner + text).replace("\n", "\r\n").encode("utf-16"), text.encode("utf-8-sig"),
                            gzip.compress((banner + text).encode())):
                path.write_bytes(content)
                self.assertEqual(self.report("layers", path), expected)

    def test_the_fast_clock(self):
        slow, fast = (self.report("npu-stats", self.raw, *flags)["sum_sw_us"] for flags in ([], ["--fast_clk"]))
        self.assertAlmostEqual(slow / fast, 200 / 19.2, delta=0.01)

    def test_barriers_give_a_critical_path(self):
        path = self.report("critical-path", self.raw.parent)["runs"][0]
        self.assertEqual([step["name"] for step in path["observed_path"]][:4],
                         ["image", "block0/conv", "block0/conv", "block0/norm"])
        self.assertEqual(path["observed_path"][-1]["name"], "output")

        # On 37xx a transfer's waits are those of the entry before it.
        old = npu.write_sample(self.scratch / "old", "37xx")
        producers = self.report("explain", old, "--task", "output?t_Result")["producers"]
        self.assertEqual([task["name"] for task in producers], ["block2/add"] * 2)

        self.cli("export", self.raw, "--to", "dot", "-o", "graph.dot")
        self.assertEqual((self.scratch / "graph.dot").read_text().count("->"),
                         sum(len(task.waits + task.updates) for task in self.model))
        report = npu.write_report(self.scratch / "profiling.json", self.model)
        self.assertIn("NPU_PRINT_PROFILING=RAW", self.cli("critical-path", report, status=1).stderr)

    def test_exports_read_back(self):
        for task, name in zip(self.model, AWKWARD_NAMES):
            task.name = name + task.name
        raw = npu.RawProfile(self.model).write(self.scratch / "awkward")
        self.cli("export", raw, "--to", "chrome", "-v", "-o", "out.json")
        self.assertEqual(self.report("npu-tasks", "out.json", "-v"), self.report("npu-tasks", raw, "-v"))
        self.assertNotIn("stored-statistics", self.cli("info", "out.json", "--format", "json").stdout)
        trace = json.loads((self.scratch / "out.json").read_text())
        self.assertEqual(trace["workpoint"], {"freq": 1850, "status": "OK"})
        self.assertIn({"Input tensors": "[1x16x8x8xf16, 1x16x8x8xf16]", "Output tensors": "[1x16x8x8xf16]"},
                      [event["args"] for event in trace["traceEvents"]])

        self.cli("export", self.raw, "--to", "text", "-o", "out.txt")
        self.assert_tasks("out.txt", npu.make_model(), tolerance_ns=7)
        self.assertEqual(self.report("info", "out.txt")["variants"], 0)
        self.assertIn("never overwritten",
                      self.cli("export", self.raw, "--to", "text", "-o", self.blob, status=1).stderr)

    def test_counters_and_metadata_as_they_are(self):
        counters = self.report("npu-counters", self.raw)
        self.assertEqual((counters["dma"][0]["start"], counters["dma"][0]["task"]),
                         (npu.TIMER_ORIGIN, self.model[0].name))
        self.assertEqual([row["pll_multiplier"] for row in counters["workpoints"]], [74, 74])
        size = self.raw.stat().st_size
        self.raw.unlink()
        metadata = self.report("npu-metadata", self.blob)
        self.assertEqual((metadata["raw_bytes"], metadata["dpu"][0]["waits"]), (size, [0]))

    def test_finding_the_blob(self):
        elsewhere = self.blob.rename(self.scratch / "elsewhere.blob")
        self.assertIn("no *.blob", self.refusal())
        self.blob.with_suffix(".blob.gz").write_bytes(gzip.compress(elsewhere.read_bytes()))
        self.assertIn("Unpack", self.refusal())
        for name in ("a.blob", "b.blob"):
            self.raw.with_name(name).touch()
        self.assertIn("several", self.refusal())
        elsewhere.write_bytes(bytes(65534) + elsewhere.read_bytes() + b"OVNPU")
        renamed = self.raw.rename(self.scratch / "counters")
        self.assertEqual(self.report("info", renamed, "-b", elsewhere)["tasks"], len(self.model))

    def test_refusals_name_the_cause(self):
        for members, word in (({0: 3}, "version 3.3"), ({2: {0: ("b", 9)}}, "device 9"),
                              ({4: [{0: "far", 4: 0xffffffff}]}, "“far” outside"),
                              ({3: {0: [{0: 6, 1: 0xffffffff, 2: 64}], 1: 64}}, "section of type 6")):
            profile = npu.RawProfile(self.model)
            profile.root |= members
            self.assertIn(word, self.refusal(profile.write(self.raw.parent)))
        npu.write_sample(self.raw.parent)
        size = self.raw.stat().st_size
        self.raw.write_bytes(bytes(size))
        self.assertIn("none of its records was written", self.refusal())
        self.raw.write_bytes(bytes(7))
        self.assertRegex(self.refusal(), f"7 bytes.* {size}. .*another model")
        for content, word in ((b"old", "ELF64"), (npu.pack_elf(bytes(8), ".text"), "PERF_COUNT"),
                              (npu.pack_elf(struct.pack("<II", 2, 0)), "encoding 2"),
                              (npu.pack_elf(struct.pack("<II", 1, 99)), "outside its section")):
            self.blob.write_bytes(content)
            self.assertIn(word, self.refusal())

    def test_doubtful_records_are_named(self):
        profile = npu.RawProfile(self.model)
        profile.sections[3][:32] = bytes(32)
        profile.sections[6][50] = 1
        profile.sections[1][4] = 99
        done = self.cli("info", profile.write(self.raw.parent), "--format", "json")
        self.assertEqual(json.loads(done.stdout)["tasks"], len(self.model) - 1)
        for pattern in ("never written.*block0/norm", "reserved.*image", "workload.*block0/conv"):
            self.assertRegex(done.stderr, pattern)

    def test_references_that_share_a_target_allocate_nothing_huge(self):
        count = 20_000
        flat = bytearray(npu.pack_flat_buffer({0: 2, 2: {0: ("b", 4)}, 7: [0] * count + [{0: "x" * 100_000}]}))
        last = flat.index(struct.pack("<I", count + 1)) + 4 * (count + 1)
        target = last + struct.unpack_from("<I", flat, last)[0]
        for at in range(last - 4 * count, last, 4):
            struct.pack_into("<I", flat, at, target - at)
        self.blob.write_bytes(npu.pack_elf(struct.pack("<II", 1, len(flat)) + flat))
        self.assertIn("damaged", self.refusal())

    def test_damaged_files_are_read_or_refused(self):
        rng = random.Random(0)
        statuses = set()
        for attempt in range(150):
            raw = npu.RawProfile(npu.make_model(1), rng.choice(list(npu.DEVICES))).write(self.raw.parent)
            path = self.blob if attempt % 4 else raw
            content = bytearray(path.read_bytes())
            for _ in range(rng.randint(1, 4)):
                at = rng.randrange(len(content) - 4)
                content[at:at + 4] = rng.choice([b"\xff" * 4, bytes(4), rng.randbytes(1) + content[at + 1:at + 4]])
            path.write_bytes(content[:rng.randrange(len(content))] if attempt % 10 == 9 else content)
            done = subprocess.run([CLI, "export", raw, "--to", "html", "--view", "overview", "-o", "out"],
                                  cwd=self.scratch, capture_output=True, timeout=120)
            self.assertRegex(done.stderr, rb"\A(makespan-cli: .*\n)*\Z")
            statuses.add(done.returncode)
        self.assertEqual(statuses, {0, 1})
