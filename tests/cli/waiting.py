"""Waits for what another process is to do."""

import time

PATIENCE = 120


def wait_until(condition, describe=lambda: "", pause=lambda: time.sleep(0.02)):
    end = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < end, f"gave up waiting\n{describe()}"
        pause()
    return result
