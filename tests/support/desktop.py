"""A private X server and session bus, and the real window on them."""

import os
import re
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

from support.programs import GUI, ScratchTest

APP_ID = "io.github.makespan.Makespan"
PATIENCE_S = 60


def wait_for(condition, what, interval=0.02):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(interval)
    return result


class Desktop(ExitStack):
    def __init__(self, home: Path, animations=False):
        super().__init__()
        self.environment = {
            **{key: value for key, value in os.environ.items() if not re.match("XDG_|WAYLAND|LANGUAGE|MALLOC_", key)},
            "HOME": str(home), "XDG_RUNTIME_DIR": str(home), "LC_ALL": "C.UTF-8", "G_DEBUG": "fatal-warnings",
            "GDK_BACKEND": "x11", "GSK_RENDERER": "cairo", "GIO_USE_VFS": "local", "GTK_A11Y": "none",
            "GSETTINGS_BACKEND": "memory", "XDG_DATA_HOME": str(home / ".local/share"),
            # GTK and fontconfig keep memory until the process ends, and the probe is loaded before ASan.
            "ASAN_OPTIONS": "detect_leaks=0:verify_asan_link_order=0:handle_abort=1:handle_sigtrap=1",
        }
        settings = home / ".config/gtk-4.0/settings.ini"
        settings.parent.mkdir(parents=True, exist_ok=True)
        settings.write_text("[Settings]\ngtk-font-name=Cantarell 11\ngtk-cursor-blink=0\n"
                            f"gtk-enable-animations={int(animations)}\n")
        screen = ["-screen", "0", "2560x1440x24", "-nolisten", "tcp", "-noreset"]
        self.environment["DISPLAY"] = ":" + self.start_server("Xvfb", "-displayfd", "1", *screen)
        self.environment["DBUS_SESSION_BUS_ADDRESS"] = self.start_server(
            "dbus-daemon", "--session", "--nofork", "--print-address")

    def start(self, *command, **options):
        process = self.enter_context(subprocess.Popen(command, env=self.environment, text=True, **options))
        self.callback(process.terminate)
        return process

    def start_server(self, *command):
        return self.start(*command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL).stdout.readline().strip()

    def run(self, *command, check=True):
        return subprocess.run([str(word) for word in command], env=self.environment, capture_output=True, text=True,
                              check=check, timeout=PATIENCE_S).stdout

    def find_window(self, title, interval=0.02):
        return wait_for(lambda: self.run("xdotool", "search", "--onlyvisible", "--name", title, check=False).split(),
                        f"a window called {title}", interval)[0]

    def focus(self, title):
        window = self.find_window(title)
        self.run("xdotool", "windowmove", window, 0, 0, "windowfocus", "--sync", window)
        return window

    def call(self, method, *arguments):
        return self.run("gdbus", "call", "--session", "-d", APP_ID, "-o", f"/{APP_ID.replace('.', '/')}/window/1",
                        "-m", f"org.gtk.Actions.{method}", *arguments)

    def activate(self, action, parameter=None):
        self.call("Activate", action, "[]" if parameter is None else f"[<{parameter!r}>]", "{}")

    def state(self, action):
        return re.search(r"\[<['\"]?(.*?)['\"]?>\]", self.call("Describe", action))[1]


class WindowTest(ScratchTest):
    """Points are in the window at its default size."""

    def setUp(self):
        super().setUp()
        self.desktop = self.enterContext(Desktop(self.scratch))
        self.program = None

    def tearDown(self):
        if self.program is not None:
            self.desktop.focus("Makespan$")
            self.keys("ctrl+q")
            self.assertEqual(self.program.wait(PATIENCE_S), 0)

    def launch(self, *arguments, title=None):
        self.program = self.desktop.start(GUI, *arguments)
        self.desktop.focus(title or (f"^{Path(arguments[0]).name} " if arguments else "^Makespan$"))
        self.settle()

    def settle(self):
        """Returns once the program has been idle for a moment."""
        def busy_ticks():
            return Path(f"/proc/{self.program.pid}/stat").read_text().rsplit(")")[-1].split()[11:13]

        def is_idle():
            before = busy_ticks()
            time.sleep(0.15)
            return self.program.poll() is not None or busy_ticks() == before

        wait_for(is_idle, "the program to be idle")

    def input(self, *words):
        self.desktop.run("xdotool", *words)
        self.settle()

    def keys(self, *keys):
        self.input("key", *keys)

    def click(self, x, y, count=1, button=1):
        self.input("mousemove", x, y, "sleep", 0.05, "click", "--repeat", count, "--delay", 60, button)

    def drag(self, x0, y0, x1, y1):
        steps = [word for step in range(1, 7)
                 for word in ("sleep", 0.1, "mousemove", x0 + (x1 - x0) * step // 6, y0 + (y1 - y0) * step // 6)]
        self.input("mousemove", x0, y0, "mousedown", 1, "sleep", 0.2, *steps, "sleep", 0.2, "mouseup", 1)

    def answer_dialog(self, title, path):
        """Typing would race with completion, so the path is pasted."""
        self.desktop.focus(title)
        subprocess.run(["xclip", "-selection", "clipboard"], input=str(path), text=True, env=self.desktop.environment,
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        self.settle()
        for key in ("ctrl+l", "ctrl+a", "ctrl+v", "Return"):
            self.keys(key)
        wait_for(lambda: not self.desktop.run("xdotool", "search", "--onlyvisible", "--name", title, check=False),
                 "the dialog to close")
        self.desktop.focus("Makespan$")

    def clipboard(self):
        return self.desktop.run("xclip", "-selection", "clipboard", "-o")

    def assert_state(self, action, pattern):
        try:
            return wait_for(lambda: re.fullmatch(pattern, self.desktop.state(action)), pattern)[0]
        except AssertionError:
            self.fail(f"{action} is {self.desktop.state(action)!r}, not {pattern!r}")
