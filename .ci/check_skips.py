"""Fails if a test was skipped that may not be.

    check_skips.py LIST RESULTS

RESULTS is what `ctest --output-junit` wrote. Each line of LIST is `TEST: REASON`. TEST may have
the wildcard `*`, and the test must have printed REASON.
"""
import sys
from fnmatch import fnmatchcase
from pathlib import Path
from xml.etree import ElementTree


def read_list(path: str) -> list[tuple[str, str]]:
    allowed = []
    for line in Path(path).read_text().splitlines():
        if not line or line.startswith("#"):
            continue
        test, _, reason = line.partition(": ")
        if not reason.strip():
            sys.exit(f"{path}: write `TEST: REASON`, not `{line}`")
        allowed.append((test, reason.strip()))
    return allowed


def main(list_path: str, results_path: str) -> int:
    allowed = read_list(list_path)
    status = 0
    for case in ElementTree.parse(results_path).iter("testcase"):
        if case.get("status") in ("run", "fail"):
            continue
        name, output = case.get("name", ""), case.findtext("system-out", "")
        if not any(fnmatchcase(name, test) and reason in output for test, reason in allowed):
            print(f"{name} was skipped; make it run, or list it in {list_path} with its reason:")
            print(output)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
