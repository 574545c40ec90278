import re
import subprocess
import sys
from pathlib import Path

calls, names = (re.sub(r'"\s+"', "", Path(sys.argv[1], name).read_text()) for name in ("Successors.cpp", "RemovedNames.cpp"))


def preprocess(text):
    Path("probe.cu").write_text(text)
    return subprocess.run(["nvcc", "-E", "probe.cu"], check=True, capture_output=True, text=True).stdout


runtime = preprocess("#include <cuda.h>\n")
words = set(re.findall(r"\w+", runtime))
properties = re.findall(r"\w+", re.search(r"cudaDeviceProp\s*\{([^}]*)", runtime)[1])
rows = re.findall(r'\{"(\w+)", \d+,\s+"([^"]*)",\s+(\w+)(?:, (\d+))?\}', calls)
assert len(rows) > 50, rows
for name, successor, change, parameter in rows:
    if change in ("Rename", "Unversion"):
        assert name not in words and successor in words, name
    elif change == "Attribute":
        assert name not in properties and successor.split()[-1] in words, name
    elif change != "Member" and parameter:
        declared = re.findall(rf"\b{name}(?:_v\d)?\(([^)]*)\);", runtime)[-1].split(",")[int(parameter)]
        wanted = {"InsertNull": "EdgeData|CreateParams", "Drop": "[Ss]tream|flags"}.get(change, "[mM]emLocation")
        assert re.search(wanted, declared), (name, declared)

moved = re.findall(r'\{"([\w/]+\.(?:h|cuh))",\s+"([^"]*)"', names)
assert len(moved) > 20, moved
gone = "".join(f"#if __has_include(<{old}>)\n#error {old}\n#endif\n" for old, _ in moved if old != "cublas.h")
libraries = re.findall(r'\{"[\w:]+", (?:Class|Template|Function|Constant),\s+"([\w:]+)[^"]*",\s+"([^"]+)"', names)
thrust = re.findall(r'\{"([\w/]+)",\s+"([\w ]+)"\}', names.split("ThrustHeaders[]")[1].split("NoAsync")[0])
assert len(libraries) > 20 and len(thrust) > 30
text = gone + "".join(f"#include <{header}>\nnamespace n{i} {{ using {name}; }}\n" for i, (name, header) in enumerate(libraries))
for header, own in thrust:
    text += f"#include <thrust/{header}.h>\n"
    text += "".join(f"namespace t {{ using thrust::{name}; }}\n" for name in own.split() if name != "placeholders")
Path("probe.cu").write_text(text)
subprocess.run(["nvcc", "-ptx", "-fdevice-syntax-only", "probe.cu"], check=True)
