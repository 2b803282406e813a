import json
import os
import shlex
import subprocess

from support.args_dump import make_spoilt_chain, write_dump
from support.desktop import APP_ID, WindowTest, wait_for
from support.programs import BUILD, CLI, ROOT, ScratchTest


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8", **options).stdout


class FilesTest(ScratchTest):
    def test_the_desktop_files_are_valid(self):
        self.assertEqual(run("desktop-file-validate", BUILD / f"data/{APP_ID}.desktop"), "")
        run("appstreamcli", "validate", "--no-net", BUILD / f"data/{APP_ID}.metainfo.xml")

    def test_the_manual_has_the_commands_and_their_options(self):
        page = (BUILD / "data/makespan-cli.1").read_text().replace(r"\-", "-")
        self.assertRegex(page, r"(?s)\.SS \S*critical-path.*--tol=TICKS")

    def test_completion(self):
        def complete(*words):
            line = shlex.join([str(CLI), *words])
            return run("bash", "-c", f"""source "$0"; COMP_WORDS=({line}); COMP_CWORD={len(words)}
                       _makespan_cli "${{COMP_WORDS[0]}}" "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
                       echo "${{COMPREPLY[@]}}" """, ROOT / "data/makespan-cli.bash").split()

        self.assertEqual(complete("crit"), ["critical-path"])
        self.assertEqual(complete("critical-path", "--tol"), ["--tol"])
        self.assertEqual(complete("stats", "--format", "m"), ["markdown"])
        self.assertEqual(complete("stats", "--format", "=", "j"), ["json"])
        self.assertEqual(complete("stats", "ru"), [])


class InstalledTest(WindowTest):
    def setUp(self):
        super().setUp()
        options = json.loads((BUILD / "meson-info/intro-buildoptions.json").read_text())
        self.configured_prefix = next(option["value"] for option in options if option["name"] == "prefix")
        self.root = self.scratch / "root"
        self.prefix = self.root / self.configured_prefix.lstrip("/")

    def test_the_packages_open_the_sample(self):
        run(ROOT / "data/make-deb", self.scratch, env={**os.environ, "BUILD_DIR": str(BUILD)})
        [cli], [gui] = self.scratch.glob("makespan-cli_*.deb"), self.scratch.glob("makespan_*.deb")
        self.assertNotRegex(run("dpkg-deb", "-f", cli, "Depends"), "gtk|adwaita")
        self.assertRegex(run("dpkg-deb", "-f", gui, "Depends"), "libgtk-4.*makespan-cli")
        run("dpkg-deb", "-x", cli, self.root)
        self.assertEqual(os.listdir(self.prefix / "bin"), ["makespan-cli"])
        self.assertIn("softmax", run(self.prefix / "bin/makespan-cli", "stats", self.copy_sample("run")))

        run("dpkg-deb", "-x", gui, self.root)
        self.program = self.desktop.start(self.prefix / "bin/makespan", cwd=self.scratch)
        self.desktop.focus("^Makespan$")
        self.desktop.activate("open-sample", "decode-layer")
        self.desktop.find_window("^decode-layer ")

    def install_for_the_user(self):
        """Makes a staged copy into what installing under ~/.local would have left."""
        run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", self.root)
        local = self.scratch / ".local"
        run("cp", "-rT", self.prefix, local)
        for name in (f"applications/{APP_ID}.desktop", f"dbus-1/services/{APP_ID}.service"):
            path = local / "share" / name
            path.write_text(path.read_text().replace(f"{self.configured_prefix}/bin/makespan",
                                                     f'"{local}/bin/makespan"'))
        (local / "share/applications/text-editor.desktop").write_text(
            "[Desktop Entry]\nType=Application\nName=Editor\nExec=true %F\nMimeType=text/plain;\n")
        self.desktop.run("update-mime-database", local / "share/mime")
        self.desktop.run("update-desktop-database", local / "share/applications")
        self.desktop.run("gdbus", "call", "--session", "-d", "org.freedesktop.DBus", "-o", "/",
                         "-m", "org.freedesktop.DBus.ReloadConfig")

    def get_type(self, name, content="{}"):
        (self.scratch / name).write_text(content)
        return self.desktop.run("gio", "info", "-a", "standard::content-type", self.scratch / name).split()[-1]

    def test_double_clicks_reach_one_window(self):
        self.install_for_the_user()
        for name in ("deps.json", "merged_swimlane.json", "a.speedscope.json", "a.folded", "a.pftrace", "a.pftrace.gz",
                     "profiling.json", "profiling.out"):
            self.assertIn(APP_ID, self.desktop.run("gio", "mime", self.get_type(name)).splitlines()[0])
        self.assertIn("simpler", self.get_type("chip_swimlane_records_1.json", '{"chip_swimlane_level": 2}'))
        self.assertEqual(self.get_type("package.json"), "application/json")
        default, *others = self.desktop.run("gio", "mime", "application/json").splitlines()
        self.assertNotIn(APP_ID, default)
        self.assertIn(APP_ID, "".join(others))
        self.assertNotIn(APP_ID, self.desktop.run("gio", "mime", "inode/directory"))

        self.desktop.run("gio", "open", self.copy_sample("first") / "chip_swimlane_records.json")
        window = self.desktop.find_window("^first ")
        self.desktop.run("gio", "open", self.copy_sample("second") / "deps.json")
        self.assertEqual(self.desktop.focus("^second "), window)
        self.assert_state("view", "graph")
        self.desktop.run("gio", "open", write_dump(self.scratch / "third", make_spoilt_chain()) / "args_dump.json")
        self.assertEqual(self.desktop.focus("^third "), window)
        self.assert_state("view", "args")
        self.desktop.run("xdotool", "key", "ctrl+q")
        wait_for(lambda: not self.desktop.run("xdotool", "search", "--name", "Makespan$", check=False), "it to quit")
