"""Headless Chromium, driven through WebDriver."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import urllib.request
from contextlib import ExitStack

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--window-size=1400,900"]


class Browser(ExitStack):
    def __init__(self):
        super().__init__()
        profile = self.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        driver = self.enter_context(subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True))
        self.callback(driver.terminate)
        port = next(found[1] for line in driver.stdout if (found := re.search(r"successfully on port (\d+)", line)))
        self.address = f"http://127.0.0.1:{port}/session"
        flags = FLAGS + [f"--user-data-dir={profile}"] + (["--no-sandbox"] if os.geteuid() == 0 else [])
        self.address += "/" + self.call("", capabilities={"alwaysMatch": {
            "goog:chromeOptions": {"binary": shutil.which("chromium"), "args": flags},
            "goog:loggingPrefs": {"browser": "ALL", "performance": "ALL"}}})["sessionId"]
        self.callback(self.call, "", "DELETE")

    def call(self, path, method="POST", **body):
        request = urllib.request.Request(self.address + path, json.dumps(body).encode(), method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=120) as reply:
            return json.load(reply)["value"]

    def open(self, path):
        self.call("/url", url="about:blank")
        self.take_requests()
        self.call("/url", url=path.as_uri())

    def evaluate(self, expression):
        return self.call("/execute/sync", script=f"return {expression}", args=[])

    def text(self, selector):
        return self.evaluate(f"document.querySelector({selector!r}).textContent")

    def measure(self, selector):
        return self.evaluate(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")

    def act(self, kind, *actions):
        self.call("/actions", actions=[{"type": kind, "id": kind, "actions": actions}])

    def click(self, selector):
        box = self.measure(selector)
        self.act("pointer", {"type": "pointerMove", "x": int(box["x"] + box["width"] / 2),
                             "y": int(box["y"] + box["height"] / 2)},
                 {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0})

    def type(self, text):
        self.act("key", *({"type": step, "value": key} for key in text for step in ("keyDown", "keyUp")))

    def take_requests(self):
        messages = (json.loads(entry["message"])["message"] for entry in self.call("/se/log", type="performance"))
        return [message["params"]["request"]["url"] for message in messages
                if message["method"] == "Network.requestWillBeSent"]

    def take_errors(self):
        return [entry["message"] for entry in self.call("/se/log", type="browser") if entry["level"] == "SEVERE"]
