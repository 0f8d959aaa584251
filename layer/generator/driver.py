"""The command line that the Vulkan and GL generators share."""

import argparse
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

Registry = TypeVar("Registry")


def run(read: Callable[[Path], Registry], unclassified: Callable[[Registry], list[str]],
        sources: Mapping[str, Callable[[Registry], str]]) -> int:
    """Writes each of `sources` under its name, or only checks. Returns the exit status."""
    parser = argparse.ArgumentParser(description="Writes C++ from an API's registry.")
    parser.add_argument("registry", type=Path, help="vk.xml or gl.xml")
    action = parser.add_mutually_exclusive_group(required=True)
    action.add_argument("--output", type=Path, help="the folder to write to")
    action.add_argument("--check", action="store_true",
                        help="fail if commands.py lacks a command that may do work on the GPU")
    arguments = parser.parse_args()

    registry = read(arguments.registry)
    missing = unclassified(registry)
    if missing:
        print(f"not classified in commands.py, so not measured: {' '.join(missing)}")
    if arguments.check:
        return 1 if missing else 0

    arguments.output.mkdir(parents=True, exist_ok=True)
    for name, source in sources.items():
        (arguments.output / name).write_text(source(registry))
    return 0
