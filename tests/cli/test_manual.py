"""The manual agrees with the programs, and with itself."""

import re
import shlex

from support.programs import ROOT, SAMPLE, ScratchTest

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def list_anchors(page):
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)}


class ManualTest(ScratchTest):
    def test_links_lead_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / path if path else page
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in list_anchors(target))

    def test_every_command_is_listed(self):
        listed = re.findall(r"`([a-z-]+)`", (ROOT / "docs/cli.md").read_text())
        commands = re.findall(r"^  ([a-z][a-z-]*)  +[A-Z]", self.cli("--help").stdout, re.MULTILINE)
        self.assertEqual(set(commands) - set(listed), set())

    def test_the_examples_on_samples_run(self):
        (self.scratch / "data").symlink_to(ROOT / "data")
        examples = [line for page in PAGES
                    for line in re.findall(r"^    makespan-cli (.*data/samples.*)", page.read_text(), re.MULTILINE)]
        self.assertGreater(len(examples), 3)
        for example in examples:
            self.cli(*shlex.split(example))

    def test_no_sample_gives_a_warning(self):
        for sample in SAMPLE.parent.iterdir():
            if sample.suffix != ".xml":
                done = self.cli("ranks", sample, "--dispatch", "d0") if "ranks" in sample.name else self.cli(sample)
                self.assertNotIn("warning", done.stderr, sample.name)
