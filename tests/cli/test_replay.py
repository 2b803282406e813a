"""The fuzzer's seeds, and the inputs with which it once found a fault, through every report, painter and export."""

import subprocess
import tempfile

from fuzz.targets import TARGETS
from support.programs import BUILD, ROOT, ScratchTest


class ReplayTest(ScratchTest):
    def replay(self, path):
        done = subprocess.run([BUILD / "tests/fuzz/replay", tempfile.mkdtemp(dir=self.scratch), path],
                              capture_output=True, text=True, errors="replace")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout.strip()

    def test_the_seeds_are_accepted(self):
        for name, target in TARGETS.items():
            for index, seed in enumerate(target.seeds()):
                with self.subTest(target=name, seed=index):
                    (self.scratch / "seed").write_bytes(seed)
                    self.assertEqual(self.replay(self.scratch / "seed"), "accepted")

    def test_what_was_found(self):
        paths = sorted((ROOT / "tests/fuzz/found").iterdir())
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                self.replay(path)
