"""What fixing a whole project costs, against checking it and against one job."""

import itertools
import json
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import inputs
from measure import Command, Cost
from peer import Entry, write_database

Row = tuple[str, Cost, Cost]


@dataclass(frozen=True)
class Project:
    name: str
    make: Callable[[Path], object]
    """Fills an empty folder with the sources and their compile_commands.json."""


def generated(size: int) -> Project:
    def make(folder: Path) -> None:
        files = [folder / f"program{i}.cu" for i in range(size)]
        write_database(folder, (Entry(folder, file, ["nvcc", "-c", file.name]) for file in files))
        for index, file in enumerate(files):
            file.write_text(inputs.program(inputs.round_trip(index)))

    return Project(f"{size} generated files", make)


def copied(root: Path, database: Path) -> Project:
    """The sources are fixed in a copy, so the database must name them below root."""

    def make(folder: Path) -> None:
        shutil.copytree(root, folder, ignore=shutil.ignore_patterns(".git"), symlinks=True)
        text = (database / "compile_commands.json").read_text()
        old, new = (json.dumps(str(path))[1:-1] for path in (root, folder))
        (folder / "compile_commands.json").write_text(text.replace(old, new))

    return Project(root.name, make)


class Batch:
    """Every run starts with an empty cache, as a user's first does."""

    def __init__(self, words: list[str | Path], scratch: Path) -> None:
        self.words = words
        self.folder = scratch / "batch"
        self.caches = (scratch / f"batch-cache{i}" for i in itertools.count())

    def start(self, project: Project) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        project.make(self.folder)

    def run(self, jobs: int, *options: str) -> Cost:
        cache = next(self.caches)
        words = [*self.words, f"-j{jobs}", *options, "-p", self.folder]
        cost = Command(words, cache, statuses=(0, 1, 2), folder=self.folder).run()
        shutil.rmtree(cache)
        return cost

    def against_check(self, project: Project, jobs: int) -> Iterator[Row]:
        self.start(project)
        yield f"{project.name}: first `--check`, then a fix", self.run(jobs, "--check"), self.run(jobs)
        check, diff = self.run(jobs, "--check"), self.run(jobs, "--diff")
        if diff.output:
            raise SystemExit(f"a second run changes {project.name} again:\n{diff.output[:2000]}")
        yield f"{project.name}, fixed: `--check`, then `--diff`", check, diff

    def against_one_job(self, project: Project, jobs: int) -> Row:
        self.start(project)
        many, one = self.run(jobs, "--diff"), self.run(1, "--diff")
        if many.output != one.output:
            raise SystemExit(f"the diff of {project.name} depends on -j")
        return f"{project.name}: a fix with `-j{jobs}`, then `-j1`", many, one

    def against_size(self, size: int, jobs: int) -> Row:
        costs = []
        for count in (size // 10, size):
            self.start(generated(count))
            costs.append(self.run(jobs))
        return f"A fix of {size // 10} generated files, then of {size}", costs[0], costs[1]
