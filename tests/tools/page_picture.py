"""Draws the status page of the demo in headless Chromium, by default to docs/status-page.png."""

import argparse
import base64
import contextlib
import itertools
import json
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from toolbox import BIN

ROOT = Path(__file__).resolve().parents[2]
FLAGS = ["--headless", "--remote-debugging-pipe", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage"]
OFFLINE = [
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Browser:
    """One tab, driven by the DevTools protocol over a pipe. Chromium ends when that closes."""

    def __init__(self, profile: str) -> None:
        shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 <&- >/dev/null 2>&1', "sh"]
        command = [*shell, str(BIN / "chromium"), *FLAGS, *OFFLINE, f"--user-data-dir={profile}"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.numbers, self.unread = itertools.count(1), b""
        self.session: dict[str, str] = {}
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", targetId=tab["targetId"], flatten=True)

    def call(self, method: str, **params: Any) -> dict[str, Any]:
        number = next(self.numbers)
        self.process.stdin.write(
            json.dumps({"id": number, "method": method, "params": params, **self.session}).encode() + b"\0"
        )
        while True:
            while b"\0" not in self.unread:
                if not (more := self.process.stdout.read(1 << 20)):
                    raise SystemExit(f"Chromium ended during {method}")
                self.unread += more
            message, self.unread = self.unread.split(b"\0", 1)
            if (answer := json.loads(message)).get("id") == number:
                return answer["result"]

    def value(self, script: str) -> Any:
        return self.call("Runtime.evaluate", expression=script)["result"].get("value")

    def picture(self, url: str, width: int, scheme: str, most_height: int) -> bytes:
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.call("Emulation.setScrollbarsHidden", hidden=True)
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=400, deviceScaleFactor=1, mobile=False)
        self.call("Page.navigate", url=url)
        while not self.value("document.readyState == 'complete' && !!document.querySelector('footer')"):
            time.sleep(0.1)
        height = min(most_height, self.value("document.documentElement.scrollHeight"))
        clip = {"x": 0, "y": 0, "width": width, "height": height, "scale": 1}
        return base64.b64decode(self.call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)["data"])


@contextlib.contextmanager
def browser() -> Iterator[Browser]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        opened = Browser(profile)
        with opened.process:
            yield opened


@contextlib.contextmanager
def served(binary: Path, source: list[str]) -> Iterator[str]:
    """Gives the page's address once kubegap is ready."""
    command = [str(binary), "serve", "--listen", "127.0.0.1:0", *source]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            found = (re.search(r"http://127\.0\.0\.1:\d+/", line) for line in server.stderr)
            url = next(match for match in found if match).group()
            next(line for line in server.stderr if "ready" in line)
            yield url
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=ROOT / "target/debug/kubegap")
    parser.add_argument("--out", type=Path, default=ROOT / "docs/status-page.png")
    parser.add_argument("--path", default="", help="such as runbooks, or ?q=checkout")
    parser.add_argument("--width", type=int, default=1120)
    parser.add_argument("--height", type=int, default=1100, help="the most that is drawn")
    parser.add_argument("--scheme", choices=["light", "dark"], default="light")
    args = parser.parse_args()
    with served(args.binary, ["--demo"]) as url, browser() as tab:
        args.out.write_bytes(tab.picture(url + args.path, args.width, args.scheme, args.height))


if __name__ == "__main__":
    main()
