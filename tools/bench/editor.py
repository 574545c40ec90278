"""What an edit costs the language server, and whether its memory grows."""

import json
import os
import re
import statistics
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from measure import Cost


class Editor:
    def __init__(self, words: Sequence[str | Path], file: Path, cache: Path) -> None:
        self.file = file
        self.version = 0
        self.server = subprocess.Popen(
            [*words, "--lsp", "--"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "XDG_CACHE_HOME": str(cache)},
        )

    def edit(self, text: str) -> Cost:
        """From sending a text that is new below its includes to its diagnostics."""
        assert self.server.stdin and self.server.stdout
        self.version += 1
        text += f"int typed{self.version};\n"
        item = {"uri": self.file.as_uri(), "languageId": "cuda", "version": self.version, "text": text}
        method = "didOpen" if self.version == 1 else "didChange"
        params = {"textDocument": item, "contentChanges": [{"text": text}]}
        body = json.dumps({"jsonrpc": "2.0", "method": f"textDocument/{method}", "params": params})
        start = time.perf_counter()
        self.server.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        self.server.stdin.flush()
        answer = {"version": 0, "diagnostics": []}
        while answer["version"] != self.version:
            length = int(self.server.stdout.readline().split()[1])
            self.server.stdout.readline()
            answer = json.loads(self.server.stdout.read(length))["params"]
        wall = time.perf_counter() - start
        if "unchecked-call" not in str(answer["diagnostics"]):
            raise SystemExit(f"the server did not analyse the text: {answer}")
        status = Path(f"/proc/{self.server.pid}/status").read_text()
        return Cost(wall, wall, int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024)

    def close(self) -> None:
        self.server.kill()
        self.server.wait()


def median(costs: Sequence[Cost]) -> Cost:
    wall = statistics.median(cost.wall for cost in costs)
    return Cost(wall, wall, max(cost.peak_mib for cost in costs))
