"""The peer, clang-tidy, which must be given nvcc's flags in Clang's terms."""

import json
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import Command

CHECKS = "-checks=-*,bugprone-*"
KEPT = ("-isystem", "-include", "-std", "-I", "-D", "-U")


@dataclass(frozen=True)
class Entry:
    """One entry of a compilation database."""

    directory: Path
    file: Path
    arguments: list[str]


def read_database(folder: Path) -> list[Entry]:
    return [
        Entry(
            Path(entry["directory"]),
            Path(entry["directory"], entry["file"]).resolve(),
            entry.get("arguments") or shlex.split(entry["command"]),
        )
        for entry in json.loads((folder / "compile_commands.json").read_text())
    ]


def write_database(folder: Path, entries: Iterable[Entry]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rows = [vars(entry) for entry in entries]
    (folder / "compile_commands.json").write_text(json.dumps(rows, default=str))


def kept_flags(arguments: list[str], directory: Path) -> Iterator[str]:
    words = iter(arguments)
    for word in words:
        if word == "--options-file" or word.startswith("@"):
            response = directory / (word[1:] if word.startswith("@") else next(words))
            yield from kept_flags(shlex.split(response.read_text()), directory)
        elif word in ("-rdc=true", "-dc"):
            yield from ("-fgpu-rdc", "-D__CUDACC_RDC__")
        elif option := next((name for name in KEPT if word.startswith(name)), None):
            value = word[len(option) :].removeprefix("=") or next(words)
            yield f"-std={value}" if option == "-std" else option + value


@dataclass(frozen=True)
class Peer:
    toolkit: Path

    def flags(self, entry: Entry) -> list[str]:
        flags = list(kept_flags(entry.arguments[1:], entry.directory))
        if entry.file.suffix == ".cu" or "cu" in entry.arguments:
            flags += ["-xcuda", "--cuda-host-only", "-nocudalib", f"--cuda-path={self.toolkit}"]
        for include in (self.toolkit / "include", self.toolkit / "include/cccl"):
            flags.append(f"-isystem{include}")
        return flags

    def on_file(self, file: Path) -> Command:
        flags = self.flags(Entry(file.parent, file, ["nvcc"]))
        return Command(["clang-tidy-22", CHECKS, "-quiet", file, "--", *flags])

    def on_database(self, entries: list[Entry], folder: Path, jobs: int) -> Command:
        write_database(
            folder,
            (Entry(e.directory, e.file, ["clang", *self.flags(e), str(e.file)]) for e in entries),
        )
        # It refuses some of nvcc's dialect, and then exits with 1.
        words = ["run-clang-tidy-22", CHECKS, "-quiet", f"-j{jobs}", f"-p={folder}"]
        return Command(words, statuses=(0, 1))
