#!/usr/bin/env python3
"""Compares the discarded runtime calls that cudafix fixes with those that clang-tidy finds.

Run it in the root of an untouched tree. FINDINGS is what `cudafix -p build --format=json` printed
in the root of a copy of that tree.
"""

import argparse
import json
import os
import re
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from peer import Entry, Peer, read_database

CONFIG = {
    "Checks": "-*,bugprone-unused-return-value",
    "HeaderFilterRegex": ".*",
    "CheckOptions": {
        "bugprone-unused-return-value.CheckedFunctions": "",
        "bugprone-unused-return-value.CheckedReturnTypes": "^::cudaError$",
        "bugprone-unused-return-value.AllowCastToVoid": "true",
    },
}
WARNING = re.compile(r"^(.+?):(\d+):\d+: warning: .*\[bugprone-unused-return-value\]$", re.M)

Line = tuple[str, int]


def discarded_in(entry: Entry, peer: Peer) -> set[Line]:
    """clang-tidy still reports on a file that has errors, so its exit status is ignored."""
    command = ["clang-tidy-22", f"--config={json.dumps(CONFIG)}", "-quiet", str(entry.file), "--"]
    done = subprocess.run(
        [*command, *peer.flags(entry), "-ferror-limit=0"],
        cwd=entry.directory,
        capture_output=True,
        text=True,
        errors="replace",
    )
    return {
        (os.path.relpath((entry.directory / file).resolve()), int(line))
        for file, line in WARNING.findall(done.stdout)
    }


def oracle(database: Path, toolkit: Path, saved: Path) -> list[Line]:
    if not saved.exists():
        entries = {entry.file: entry for entry in read_database(database)}.values()
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            lists = pool.map(lambda entry: discarded_in(entry, Peer(toolkit)), entries)
        found = {line for lines in lists for line in lines}
        saved.write_text(json.dumps(sorted(found)))
    return [(file, line) for file, line in json.loads(saved.read_text())]


def outcomes(findings: Path) -> dict[Line, str]:
    """A line counts as fixed only if every call on it is."""
    by_line: dict[Line, str] = {}
    for finding in json.loads(findings.read_text())["findings"]:
        line = (finding["file"], finding["line"])
        if finding["rule"] == "unchecked-call" and by_line.get(line, "fixed") == "fixed":
            left = finding.get("declined") or "the fix is unsafe"
            by_line[line] = "fixed" if finding["applied"] else left
    return by_line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("findings", type=Path, metavar="FINDINGS")
    parser.add_argument("-p", dest="database", type=Path, default=Path("build"), metavar="DIR")
    parser.add_argument("--cuda-path", type=Path, default=Path("/usr/local/cuda"))
    parser.add_argument("--saved", type=Path, required=True, help="keeps clang-tidy's list between runs")
    options = parser.parse_args()

    expected = oracle(options.database, options.cuda_path, options.saved)
    results = outcomes(options.findings)
    tally: Counter[str] = Counter()
    for file, line in expected:
        outcome = results.get((file, line), "no finding")
        tally[outcome] += 1
        if outcome != "fixed":
            print(f"{file}:{line}: {outcome}")
    print(f"\nclang-tidy finds a discarded call on {len(expected)} lines:")
    for outcome, count in tally.most_common():
        print(f"{count:6} {count / len(expected):6.1%}  {outcome}")


if __name__ == "__main__":
    main()
