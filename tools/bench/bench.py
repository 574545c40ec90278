#!/usr/bin/env python3
"""Measures cudafix against clang-tidy 22, and against itself on ten times the input."""

import argparse
import itertools
import json
import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import batch
import editor
import inputs
from measure import Command, Cost, compare
from peer import Entry, Peer, read_database, write_database


def report(work: str, first: Cost, second: Cost) -> None:
    """Prints a row of the table. Its ratios are second over first."""
    cells = [
        work,
        f"{first.wall:.3f}",
        f"{second.wall:.3f}",
        f"{second.wall / first.wall:.1f}",
        f"{second.cpu / first.cpu:.1f}",
        f"{first.peak_mib:.0f}",
        f"{second.peak_mib:.0f}",
    ]
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(first: str, second: str) -> None:
    print(f"\n| Work | {first}, s | {second}, s | Ratio | CPU ratio | {first}, MiB | {second}, MiB |")
    print("|---|--:|--:|--:|--:|--:|--:|")


@dataclass(frozen=True)
class Bench:
    binary: Path
    peer: Peer
    scratch: Path
    runs: int
    jobs: int

    def cudafix(self, *words: str | Path) -> list[str | Path]:
        return [self.binary, f"--cuda-path={self.peer.toolkit}", f"-j{self.jobs}", *words]

    def after_edit(self, name: str, text: str, *options: str) -> Command:
        """Each run sees a text that is new below its includes."""
        file = self.scratch / name
        edits = itertools.count()
        return Command(
            self.cudafix(*options, file, "--"),
            self.scratch / "cache",
            statuses=(0, 1),
            prepare=lambda: file.write_text(f"{text}int edit{next(edits)};\n"),
        )

    def one_file(self) -> None:
        for kind, text in (("plain", inputs.plain()), ("Thrust", inputs.with_thrust())):
            original = self.scratch / f"{kind}.cu"
            original.write_text(text)
            works = {
                "`--check` after an edit": self.after_edit("check.cu", text, "--check"),
                "Fix in place": self.after_edit("fix.cu", text),
                "`--check --no-cache`": self.after_edit("cold.cu", text, "--check", "--no-cache"),
            }
            *ours, theirs = compare([*works.values(), self.peer.on_file(original)], self.runs)
            for work, cost in zip(works, ours):
                report(f"{work}, {kind}", cost, theirs)

    def language_server(self) -> None:
        text = inputs.plain()
        check = self.after_edit("check.cu", text, "--check")
        server = editor.Editor(self.cudafix(), self.scratch / "check.cu", self.scratch / "cache")
        turns = [(check.run(), server.edit(text)) for _ in range(4 * self.runs + 1)][1:]
        checks, edits = zip(*turns)
        report("After an edit: `--check`, then `--lsp`", editor.median(checks), editor.median(edits))
        many = [server.edit(text) for _ in range(1000)]
        report("`--lsp`: the first 100 of 1,000 edits, then the last", *map(editor.median, (many[:100], many[-100:])))
        server.close()

    def database(self, folder: Path, sample: int | None) -> None:
        entries = read_database(folder)
        if sample and sample < len(entries):
            entries = [entries[i * len(entries) // sample] for i in range(sample)]
            folder = self.scratch / "sample"
            write_database(folder, entries)
        words = self.cudafix("--check", "--format=json", "-p", folder)
        check = Command(words, self.scratch / "database-cache", statuses=(0, 1, 2))
        first = check.run()
        (again,) = compare([check], self.runs)
        files = json.loads(first.output)["files"]
        analysed = {Path(each["file"]).resolve() for each in files if each["status"] != "failed"}
        shared = [entry for entry in entries if entry.file in analysed]
        if not shared:
            raise SystemExit(f"cudafix analysed no file of {folder}")
        theirs = self.peer.on_database(shared, self.scratch / "peer", self.jobs).run()
        report(f"First `--check` of {len(shared)} files, `-j{self.jobs}`", first, theirs)
        report("The same again", again, theirs)

    def project(self, size: int) -> Command:
        folder = self.scratch / f"project{size}"
        files = [folder / f"program{i}.cu" for i in range(size)]
        write_database(folder, (Entry(folder, file, ["nvcc", "-c", file.name]) for file in files))
        edits = itertools.count()
        return Command(
            self.cudafix("--check", "-p", folder),
            self.scratch / "cache",
            statuses=(0, 1),
            prepare=lambda: [f.write_text(f"{inputs.plain()}int edit{next(edits)};\n") for f in files],
        )

    def scaling(self) -> None:
        runs = min(self.runs, 3)
        report("20 files, `--check`", *compare([self.project(20), self.project(200)], runs))
        for what, (generate, size) in inputs.GROWING.items():
            for mode in ("--check", "--diff"):
                pair = [self.after_edit("grown.cu", generate(n), mode) for n in (size, 10 * size)]
                report(f"{size} {what}, `{mode}`", *compare(pair, runs))


def default_toolkit() -> Path:
    named = os.environ.get("CUDA_PATH") or os.environ.get("CUDA_HOME")
    return Path(named) if named else Path(shutil.which("nvcc") or "/bin/nvcc").resolve().parents[1]


def main() -> None:
    parts = ["file", "database", "scaling", "batch", "jobs", "editor"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cudafix", type=Path, help="the binary, best from a static release build")
    parser.add_argument("-p", type=Path, metavar="DIR", help="a compilation database to check")
    parser.add_argument("--root", type=Path, help="the folder of its sources, to fix a copy of")
    parser.add_argument("--files", type=int, default=1000, help="size of the generated project")
    parser.add_argument("--sample", type=int, metavar="N", help="take N evenly spaced entries")
    parser.add_argument("--runs", type=int, default=5, help="runs behind each median")
    parser.add_argument("-j", type=int, default=len(os.sched_getaffinity(0)), help="parallel jobs")
    parser.add_argument("--only", choices=parts, action="append", help="measure just this part")
    parser.add_argument("--cuda-path", type=Path, default=default_toolkit())
    options = parser.parse_args()
    chosen = options.only or parts

    with tempfile.TemporaryDirectory(prefix="cudafix-bench-") as scratch:
        peer = Peer(options.cuda_path.resolve())
        bench = Bench(options.cudafix.resolve(), peer, Path(scratch), options.runs, options.j)
        if "file" in chosen or "database" in chosen:
            heading("cudafix", "clang-tidy")
        if "file" in chosen:
            bench.one_file()
        if "database" in chosen and options.p:
            bench.database(options.p.resolve(), options.sample)
        if "scaling" in chosen:
            heading("As named", "Ten times")
            bench.scaling()
        projects = [batch.generated(options.files)] if options.files else []
        if options.p and options.root:
            projects.append(batch.copied(options.root.resolve(), options.p))
        fixes = batch.Batch([bench.binary, f"--cuda-path={peer.toolkit}"], bench.scratch)
        if {"batch", "jobs", "editor"} & set(chosen):
            heading("First", "Second")
        if "editor" in chosen:
            bench.language_server()
        if "batch" in chosen:
            for project in projects:
                for row in fixes.against_check(project, options.j):
                    report(*row)
            if options.files:
                report(*fixes.against_size(options.files, options.j))
        if "jobs" in chosen:
            for project in projects:
                report(*fixes.against_one_job(project, options.j))


if __name__ == "__main__":
    main()
