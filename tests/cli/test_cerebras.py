"""Runs of the Cerebras simulator, from the decoder to the exports."""

import json
import os
import random
import re
import shutil
import subprocess
import unittest

from support import cerebras
from support.programs import ScratchTest


class CerebrasTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.sample = cerebras.write_sample(self.scratch / "run")
        self.traces = self.sample / "simfab_traces"

    def report(self, command, *flags, path=None):
        return json.loads(self.cli(command, path or self.sample, *flags, "--format", "json").stdout)

    def totals(self, *flags, path=None):
        return {row["name"]: row["total"] for row in self.report("top", *flags, path=path)["functions"]}

    @unittest.skipUnless(shutil.which("babeltrace2"), "babeltrace2 is not installed")
    def test_decoder_agrees_with_babeltrace2(self):
        for seed in range(8):
            rng, run = random.Random(seed), self.scratch / f"layout{seed}"
            events = [(name, {**{field: rng.getrandbits(8 * size) if size else "x" * rng.randrange(1, 9)
                                 for field, size in cerebras.EVENTS[name].items()}, "cycle": cycle, "tile_index": 1})
                      for cycle, name in enumerate(rng.choices(list(cerebras.EVENTS), k=200))]
            cerebras.write_trace(run, events, seed)
            bare = shutil.copytree(run / "simfab_traces", run / "bare", ignore=shutil.ignore_patterns("*.json"))
            lines = subprocess.check_output(["babeltrace2", bare], encoding="utf-8").splitlines()

            def theirs(event, *keys):
                records = [dict(re.findall(r'(\w+) = "?(\w+)', line)) for line in lines if event in line]
                self.assertTrue(records)
                return [[record[key] for key in keys] for record in records]

            def ours(command, table, *keys):
                return [[str(row[key]) for key in keys] for row in self.report(command, "--tile", "1", path=run)[table]]

            self.assertEqual(self.report("info", path=run)["events"], len(lines))
            self.assertEqual(ours("show", "instructions", "cycle", "task", "inst_bin", "mnemonic"),
                             theirs(cerebras.DISPATCH, "cycle", "task_color", "inst_bin", "name"))
            keys = "cycle", "ident", "index", "data"
            self.assertEqual(ours("wavelets", "wavelets", *keys), theirs(cerebras.WAVELET, *keys))

    def test_a_task_that_resumes_gets_its_frames_back(self):
        self.assertEqual(self.totals(), {"task 3": 85, "main": 77, "outer": 37, "scheduler": 8, "wait": 7})
        self.assertEqual(self.totals("--no-coroutine-stacks")["main"], 35)
        self.assertEqual(self.totals("--cycles", "31:34"), {"task 3": 3, "main": 3, "outer": 3, "wait": 3})

    def test_channels(self):
        report = self.report("channels", "--bin-cycles", "10")
        rows = {(row["tile"], row["channel"]): (row["samples"], row["sum"]) for row in report["channels"]}
        self.assertEqual((report["flows"], report["flow_arrows"]), (1, 2))
        self.assertEqual(rows[0, "dispatch/bin"], (10, 10))
        self.assertEqual(rows[1, "backpressure L0"], (2, 11))
        self.assertEqual([row["value"] for row in self.report("fabric", "--by", "backpressure")["tiles"]], [0, 6, 0])

    def test_frames_of_no_length_keep_their_places_in_an_export(self):
        functions = ["a", "b", "c", "d"]
        for seed in range(6):
            rng, run = random.Random(seed), self.scratch / f"stacks{seed}"
            events, expected, stack, cycle = [], [], [], 0

            def become(new):
                kept = len(os.path.commonprefix([stack, new]))
                expected.extend([("C", name, cycle) for name in reversed(stack[kept:])]
                                + [("O", name, cycle) for name in new[kept:]])
                stack[:] = new

            for _ in range(300):
                cycle += rng.choice((0, 0, 0, 1, 5))
                move = rng.choice(("call", "call", "return", "end")) if len(stack) > 1 else "call"
                name = rng.choice([name for name in functions if name not in stack[-1:]]) if move == "call" else "a"
                become(stack or ["task 0"])
                become({"call": stack + [name], "return": stack[:-1], "end": []}[move])
                events.append((cerebras.DISPATCH, dict(
                    cycle=cycle, inst_ptr=0x80 + 16 * functions.index(name), term_op=int(move == "end"),
                    inst_bin=cerebras.RETURN * (move == "return"))))
            become([])
            cerebras.write_trace(run, events, seed)
            cerebras.write_program(run / "out/bin/pe.elf", functions)
            self.cli("export", run, "--to", "speedscope", "-o", "out.json")
            written = json.loads((self.scratch / "out.json").read_text())
            self.assertEqual([(event["type"], written["shared"]["frames"][event["frame"]]["name"], event["at"])
                              for event in written["profiles"][0]["events"]], expected)

    def test_backpressure_is_binned_and_measured_in_any_order(self):
        for seed in range(6):
            rng, run = random.Random(seed), self.scratch / f"levels{seed}"
            samples = [dict(cycle=rng.randrange(400), link=rng.randrange(3), back_pressure=rng.randrange(1000))
                       for _ in range(200)]
            cerebras.write_trace(run, [(cerebras.BACKPRESSURE, sample) for sample in samples], seed)
            first, end, width = rng.randrange(150), rng.randrange(200, 400), rng.randrange(1, 40)
            bins = [{}, {}, {}]
            for sample in samples:
                if first <= sample["cycle"] < end:
                    own, start = bins[sample["link"]], sample["cycle"] // width * width
                    own[start] = max(own.get(start, 0), sample["back_pressure"])
            flags = "--cycles", f"{first}:{end}"
            rows = self.report("channels", *flags, "--bin-cycles", str(width), path=run)["channels"]
            self.assertEqual([(row["samples"], row["sum"], row["first_cycle"]) for row in rows],
                             [(len(own), sum(own.values()), min(own)) for own in bins])
            [tile] = self.report("fabric", *flags, "--by", "backpressure", path=run)["tiles"]
            self.assertEqual(tile["value"], max(max(own.values()) for own in bins))

    def test_instructions(self):
        [row] = self.report("regs", "--tile", "0.0")["instructions"]
        self.assertEqual((row["function"], row["dest"], row["src0"], row["elements"]), ("outer", 2, None, 3))
        self.assertEqual([row["cycle"] for row in self.report("find", "--tile", "0", "--func", "w*")["entries"]], [30])
        self.assertEqual(self.report("tile-stats", "--tile", "0")["tasks"][0]["terminations"], 2)
        self.assertIn("0x0120", self.cli("funcs", self.sample, "--tile", "0").stdout)

    def test_disassembly_comes_from_the_named_program(self):
        objdump = self.scratch / "objdump"
        objdump.write_text("#!/bin/sh\nprintf 'Disassembly of section .data:\\n 120: 00 00 \\tno\\n"
                           "Disassembly of section .text:\\n 100: 6f 7c   \\tadd\\t\\tr1, r2\\n'\n")
        objdump.chmod(0o755)
        rows = self.report("show", "--tile", "0", "--limit", "2", "--objdump", objdump)["instructions"]
        self.assertEqual([row["disassembly"] for row in rows], ["add  r1, r2", None])
        self.assertIn("--objdump", self.cli("show", self.sample, "--tile", "0", "--objdump", "false", status=1).stderr)

    def test_exports_read_back_with_the_same_stacks(self):
        for kind in ("speedscope", "folded", "perfetto", "chrome"):
            with self.subTest(kind):
                self.cli("export", self.sample, "--to", kind, "-o", f"out.{kind}")
                self.assertEqual(self.totals(path=f"out.{kind}"), self.totals())
        [profile] = json.loads((self.scratch / "out.speedscope").read_text())["profiles"]
        self.assertEqual((profile["name"], profile["unit"], profile["endValue"]), ("Tile 0 (P0.0)", "none", 150))

    def test_damage_is_skipped_and_counted(self):
        whole, stream = self.report("info"), self.traces / "stream0"
        stream.write_bytes(b"noise" + stream.read_bytes() + stream.read_bytes()[:30])
        self.assertEqual(self.report("info"), {**whole, "skipped_bytes": 35})
        self.assertIn("35 damaged bytes", self.cli("info", self.sample).stderr)

    def test_refusals(self):
        self.assertIn("no ELF", self.cli("funcs", self.sample, "--tile", "1", status=1).stderr)
        self.cli("show", self.sample, "--tile", "9.9", status=2)
        metadata = self.traces / "metadata"
        text = metadata.read_text()
        for old, new, words in [("= le", "= be", "line 2"), (" inst_ptr;", " other;", "inst_ptr"),
                                ("\nevent", "\n\0event", "line 4")]:
            metadata.write_text(text.replace(old, new))
            self.assertIn(words, self.cli("info", self.sample, status=1).stderr)
        (self.traces / "global_simdata.json").write_text('{"xsize": 4, "ysize": 2, "traceFiles": "3"}')
        self.assertIn("traceFiles", self.cli("info", self.sample, status=1).stderr)
        (self.traces / "global_simdata.json").write_text('{"xsize": 4, "ysize": 2, "traceFiles": null}')
        for flags, words in [(2, "tile 0"), (0, "e_flags")]:
            cerebras.write_program(self.sample / "out/bin/second.elf", ["main"], flags=flags)
            self.assertIn(words, self.cli("info", self.sample, status=1).stderr)
