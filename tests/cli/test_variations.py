"""Every text format gives the same answers however its files were saved."""

import codecs
import gzip
import json
import shutil
import subprocess

from support import examples
from support.examples import NAME
from support.programs import ScratchTest

CHROME = ["export", "--to", "chrome", "-o", "/dev/stdout"]

# The files, what is opened, and the commands whose answers are compared.
CASES = {
    "capture": (examples.simpler_run(), ".", [["critical-path"], ["deps", "--show-tensor-info"], CHROME]),
    "host-built capture": (examples.host_built_run(), examples.RECORDS, [CHROME]),
    "old capture": (examples.old_capture(), "l2_perf_records.json", [["summary"], CHROME]),
    "deps": (examples.deps() | examples.name_map(), "deps.json", [["info"], ["deps"]]),
    "kernel config": (examples.deps() | examples.kernel_config(), ".", [["deps", "-k", "{}/kernel_config.py"]]),
    "args dump": (examples.dump(), "args_dump/args_dump.json", [["info"], ["args"], ["args", "--index", "0"]]),
    "host log": (examples.host_log() | examples.phase_records(), "host.7.log",
                 [["info"], ["bind-phases"], ["phase-split"],
                  CHROME + ["--host-phase-records", "{}/host_phase_records.jsonl"]]),
    "ranks": (examples.rank_tree(), ".", [["ranks", "--dispatch-id", "4:2"]]),
    "chrome": (examples.chrome(), "trace.json", [["info"], ["top"], CHROME]),
    "speedscope": (examples.speedscope(), "profile.json", [["info"], ["top"], CHROME]),
    "folded": (examples.folded(), "cpu.folded", [["top"], ["export", "--to", "folded", "-o", "/dev/stdout"]]),
    "unnamed folded": ({"out.txt": examples.folded()["cpu.folded"]}, "out.txt", [["top"]]),
    "NPU report": (examples.npu_report(), "profiling.json", [["info"], ["layers"], ["npu-tasks"]]),
    "NPU text": (examples.npu_text(), "report.txt", [["info"], ["layers"], ["npu-tasks"]]),
    "cerebras": (examples.cerebras_run(), ".", [["info"], ["top"]]),
}
BINARY = (".bin", ".elf", "stream0")


def as_json(name, text, **style):
    """Whatever is under "args" is the user's data, whose order is kept."""
    def reverse(value):
        if isinstance(value, dict):
            return {key: value[key] if key == "args" and isinstance(value[key], dict) else reverse(value[key])
                    for key in reversed(value)}
        return list(map(reverse, value)) if isinstance(value, list) else value

    if not name.endswith(".json" if "indent" in style else (".json", ".jsonl")):
        return text
    return json.dumps(json.loads(text) if style else reverse(json.loads(text)), **style) + "\n"


def with_crlf(name, text):
    return as_json(name, text, indent=2).replace("\n", "\r\n")


VARIATIONS = {
    "CRLF": lambda name, text: with_crlf(name, text).encode(),
    "byte order mark": lambda name, text: text.encode("utf-8-sig"),
    "UTF-16 LE": lambda name, text: codecs.BOM_UTF16_LE + with_crlf(name, text).encode("utf-16-le"),
    "UTF-16 BE": lambda name, text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "gzip": lambda name, text: gzip.compress(text.encode("utf-8-sig")),
    "reordered keys": lambda name, text: as_json(name, text).encode(),
    "indentation": lambda name, text: as_json(name, text, indent="\t").encode(),
    "no final newline": lambda name, text: text.rstrip("\n").encode(),
    "blank lines around": lambda name, text: f"\n\n{text}\n\n".encode(),
}


class VariationTest(ScratchTest):
    def answers(self, case, vary=lambda name, text: text.encode(), parent="plain", **environment):
        files, opened, commands = CASES[case]
        folder = self.scratch / parent / "run"
        shutil.rmtree(folder, ignore_errors=True)
        examples.write(folder, {name: content if name.endswith(BINARY) else vary(name, content.decode())
                                for name, content in files.items()})
        done = [self.cli(command[0], folder / opened, *(word.format(folder) for word in command[1:]),
                         *(["--format", "json"] if command[0] != "export" else []), **environment)
                for command in commands]
        return [each.stdout.replace(parent, "plain") for each in done]

    def test_ways_of_saving(self):
        for case in CASES:
            expected = self.answers(case)
            for variation, vary in VARIATIONS.items():
                with self.subTest(case=case, variation=variation):
                    self.assertEqual(self.answers(case, vary), expected)

    def test_paths_and_locales(self):
        subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", self.scratch / "de_DE.UTF-8"], check=True)
        for case in CASES:
            expected = self.answers(case)
            for locale in ("C", "de_DE.UTF-8"):
                with self.subTest(case=case, locale=locale):
                    self.assertEqual(self.answers(case, parent="运行 [1] *", LOCPATH=str(self.scratch), LC_ALL=locale),
                                     expected)

    def test_names_in_other_scripts(self):
        """The name begins as the plain one does, so that it sorts alike."""
        name = NAME + "核функция𝛼"
        for case, (files, _, _) in CASES.items():
            if any(NAME.encode() in content for content in files.values()):
                expected = self.answers(case)
                for encoding in ("utf-8", "utf-16"):
                    with self.subTest(case=case, encoding=encoding):
                        answers = self.answers(case, lambda _, text: text.replace(NAME, name).encode(encoding))
                        self.assertIn(name, "".join(answers))
                        self.assertEqual([each.replace(name, NAME) for each in answers], expected)
