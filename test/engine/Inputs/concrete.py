import json
import random
import re
import subprocess
import sys
from pathlib import Path

COUNT = 150


def number(chance, depth=2):
    if not depth:
        return chance.choice(["a", "b", "s.x", "t[1]", str(chance.randint(1, 9))])
    left, right = number(chance, depth - 1), number(chance, chance.randrange(depth))
    return chance.choice([f"({left} + {right})", f"({left} - {right})", f"({left} * {chance.randint(2, 3)})",
                          f"({left} / {chance.randint(2, 5)})", f"({left} % {chance.randint(2, 7)})",
                          f"({left} < {right} ? {left} : 3)", f"twice({left})"])


def statement(chance, depth=2):
    target = chance.choice(["a", "b", "s.x", "t[1]"])
    simple = [f"{target} = {number(chance)};", f"{target} += {number(chance, 1)};", f"bump(&{target});"]
    if not depth:
        return chance.choice(simple)
    inner, other, counter = statement(chance, depth - 1), statement(chance, depth - 1), f"i{depth}"
    return chance.choice(simple + [
        f"if ({number(chance, 1)} > {number(chance, 1)} && b != 4) {{ {inner} }} else {{ {other} }}",
        f"for (int {counter} = 0; {counter} < {chance.randint(0, 3)}; ++{counter}) {{ {inner} }}",
        f"for (int {counter} = 100; {counter} > 0; {counter} -= 7) {target} += 2;",
        f"for (int {counter} = 1; {counter} < 9; {counter} *= 2) {{ if ({counter} == a) break; {inner} }}",
        f"switch (a % 3) {{ case 0: {inner} case 1: {other} break; default: b++; }}"])


lines = ["struct S { int x; }; static int twice(int v) { return v + v; } static void bump(int *p) { ++*p; }"]
for seed in range(COUNT):
    chance = random.Random(seed)
    body = " ".join(statement(chance) for _ in range(3))
    lines.append(f"void f{seed}() {{ int a = 5, b = 12, t[2] = {{1, 2}}; S s = {{3}}; {body} "
                 "USE(100000 + a + 3 * b + 5 * s.x + 7 * t[1]); }")
text = "\n".join(lines) + "\n"
calls = "".join(f"f{seed}();" for seed in range(COUNT))
Path("run.cpp").write_text('#include <cstdio>\n#define USE(n) printf("%d\\n", n)\n' + text + f"int main() {{ {calls} }}")
Path("check.cu").write_text("#define USE(n) char *d; cudaMalloc(&d, 1); cudaMemset(d, 0, n)\n" + text)
subprocess.run(["g++", "-w", "run.cpp", "-o", "run"], check=True)
sizes = [int(line) for line in subprocess.check_output("./run", text=True).split()]
report = subprocess.run([sys.argv[1], "--check", "--format=json", "--select=copy-size", "check.cu"],
                        capture_output=True, text=True).stdout
named = 0
for finding in json.loads(report)["findings"]:
    if size := re.search(r"transfer of (\d+) bytes", finding["message"]):
        named += 1
        seed = finding["line"] - 3
        assert int(size[1]) == sizes[seed], (seed, size[1], sizes[seed], lines[seed + 1])
assert named > COUNT / 3, named
