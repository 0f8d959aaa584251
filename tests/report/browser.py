"""Headless Chromium, with real clicks, touches and keys."""

import fcntl
import json
import os
import subprocess
import time
from pathlib import Path
from typing import Any


class Browser:
    """One tab, driven over the DevTools pipe: descriptors 3 and 4, JSON messages ended by NUL."""

    def __init__(self, profile: Path) -> None:
        their_input, self.output = os.pipe()
        self.input, their_output = os.pipe()

        def place_pipes() -> None:
            copies = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (their_input, their_output)]
            for number, copy in enumerate(copies, 3):
                os.dup2(copy, number)

        # The sandbox cannot start as root or in most containers, and the page is our own.
        self.process = subprocess.Popen(
            ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--remote-debugging-pipe",
             "--disable-background-networking", "--disable-dev-shm-usage",
             "--window-size=1300,1500", f"--user-data-dir={profile}", "about:blank"],
            preexec_fn=place_pipes, close_fds=False, stderr=subprocess.DEVNULL)
        os.close(their_input)
        os.close(their_output)
        self.pending = b""
        self.events: list[Any] = []
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")

    def close(self) -> None:
        os.close(self.output)
        self.process.wait()

    def receive(self) -> Any:
        while b"\0" not in self.pending:
            chunk = os.read(self.input, 1 << 20)
            if not chunk:
                raise RuntimeError("Chromium has ended")
            self.pending += chunk
        message, self.pending = self.pending.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method: str, **params: Any) -> Any:
        request = {"id": 1, "method": method, "params": params, **self.session}
        os.write(self.output, json.dumps(request).encode() + b"\0")
        while "id" not in (reply := self.receive()):
            pass
        return reply["result"]

    def seen(self, method: str) -> list[Any]:
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, page: Path, view: str = "") -> None:
        """Loads the page anew, also if only the view in its address differs."""
        for url in ("about:blank", page.as_uri() + view):
            self.load("Page.navigate", url=url)

    def load(self, method: str, **params: Any) -> None:
        self.events.clear()
        self.call(method, **params)
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def resize(self, width: int, height: int, touch: bool = False) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=touch)
        self.call("Emulation.setTouchEmulationEnabled", enabled=touch)

    def value(self, expression: str) -> Any:
        """Evaluated two frames from now, by when the page has handled all input."""
        result = self.call(
            "Runtime.evaluate", awaitPromise=True, returnByValue=True,
            expression="new Promise(requestAnimationFrame).then(() => new Promise("
                       f"requestAnimationFrame)).then(() => {expression})")
        if "exceptionDetails" in result:
            raise RuntimeError(result)
        return result["result"].get("value")

    def text(self, selector: str) -> str:
        return str(self.value(f"document.querySelector({selector!r}).innerText"))

    def point(self, selector: str, x: float, y: float) -> dict[str, float]:
        box = self.value(f"{{ const node = document.querySelector({selector!r});"
                         "node.scrollIntoView({block: 'nearest'});"
                         "return node.getClientRects()[0].toJSON(); }")
        return {"x": box["x"] + x, "y": box["y"] + y}

    def mouse(self, kind: str, point: dict[str, float], pressed: bool, clicks: int = 1) -> None:
        button = "left" if pressed or kind == "mouseReleased" else "none"
        self.call("Input.dispatchMouseEvent", type=kind, button=button, buttons=int(pressed),
                  clickCount=clicks, **point)

    def hover(self, selector: str, x: float, y: float) -> None:
        self.mouse("mouseMoved", self.point(selector, x, y), False)

    def click(self, selector: str, x: float = 5, y: float = 5, times: int = 1) -> None:
        point = self.point(selector, x, y)
        for clicks in range(1, times + 1):
            self.mouse("mousePressed", point, True, clicks)
            self.mouse("mouseReleased", point, False, clicks)

    def drag(self, selector: str, x: float, to_x: float, y: float) -> None:
        start = self.point(selector, x, y)
        end = {**start, "x": start["x"] + to_x - x}
        self.mouse("mousePressed", start, True)
        self.mouse("mouseMoved", end, True)
        self.mouse("mouseReleased", end, False)

    def wheel(self, selector: str, by: float, ctrl: bool = False) -> None:
        self.call("Input.dispatchMouseEvent", type="mouseWheel", deltaX=0, deltaY=by,
                  modifiers=2 * ctrl, **self.point(selector, 600, 50))

    def touch(self, selector: str, xs: list[float], y: float) -> None:
        """A tap, or with several `xs` a swipe through them."""
        corner = self.point(selector, 0, y)
        for i, x in enumerate(xs):
            self.call("Input.dispatchTouchEvent", type="touchMove" if i else "touchStart",
                      touchPoints=[{**corner, "x": corner["x"] + x}])
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def press(self, *keys: str) -> None:
        for key in keys:
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key, code=key,
                      text="\r" if key == "Enter" else "",
                      windowsVirtualKeyCode={"Tab": 9, "Enter": 13}.get(key, 0))
            self.call("Input.dispatchKeyEvent", type="keyUp", key=key, code=key)

    def wait_for(self, condition: str) -> None:
        """For what the browser does in its own time, such as scrolling or going back."""
        deadline = time.monotonic() + 30
        while not self.value(condition):
            if time.monotonic() > deadline:
                raise AssertionError(f"never true: {condition}")
