"""The programs under test, and a base class with a scratch folder."""

import json
import os
import resource
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MAKESPAN_BUILD", ROOT / "build")).resolve()
CLI = BUILD / "app/cli/makespan-cli"
GUI = BUILD / "app/gui/makespan"
IS_SANITIZED = os.environ.get("MAKESPAN_SANITIZERS", "none") != "none"
SAMPLE = ROOT / "data/samples/decode-layer"
AWKWARD_NAMES = ['<&">', "=1+1", "</script>", "two\nlines", "\x1b[31mred", "back\\N", "核函数"]


class ScratchTest(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="makespan test ")))

    def copy_sample(self, name):
        return Path(shutil.copytree(SAMPLE, self.scratch / name))

    def copy_sample_with_awkward_names(self):
        run = self.copy_sample("awkward")
        names = json.loads((run / "name_map.json").read_text())
        names["callable_id_to_name"].update(zip(list(names["callable_id_to_name"]), AWKWARD_NAMES))
        (run / "name_map.json").write_text(json.dumps(names))
        return run

    def cli(self, *arguments, status=0, limits=None, **environment):
        """The limits are values by resource.RLIMIT_*."""
        def set_limits():
            for kind, value in limits.items():
                resource.setrlimit(kind, (value, value))

        done = subprocess.run([CLI, *arguments], capture_output=True, encoding="utf-8", cwd=self.scratch, timeout=120,
                              preexec_fn=set_limits if limits else None,
                              env={**os.environ, "LC_ALL": "C.UTF-8", "LANGUAGE": "", **environment})
        self.assertEqual(done.returncode, status, done.stderr)
        return done
