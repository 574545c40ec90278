"""Talks to `cudafix --lsp` as an editor would."""

import json
import subprocess
import unittest
from pathlib import Path

FAULT = "void f() { /* \U0001f600 */ int *p = new int[8]; delete p; }\n"
RESOLVES = {"textDocument": {"codeAction": {"resolveSupport": {"properties": ["edit"]}}}}


def applied(text, edits):
    lines = [line.encode("utf-16-le") for line in text.splitlines(keepends=True)]
    units = b"".join(lines)

    def offset(at):
        return sum(map(len, lines[: at["line"]])) + 2 * at["character"]

    for edit in reversed(edits):
        start, end = offset(edit["range"]["start"]), offset(edit["range"]["end"])
        units = units[:start] + edit["newText"].encode("utf-16-le") + units[end:]
    return units.decode("utf-16-le")


class Editor(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.id().split(".")[-1] + " folder").resolve()
        self.folder.mkdir()
        self.file = self.folder / "a.cu"
        self.document = {"uri": self.file.as_uri()}
        self.version = 0
        self.server = subprocess.Popen(
            ["timeout", "120", "cudafix", "--lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.call("initialize", {"capabilities": RESOLVES})

    def tearDown(self):
        self.assertIsNone(self.call("shutdown", None)["result"])
        self.send({"method": "exit"})
        self.server.communicate()
        self.assertEqual(self.server.returncode, 0)
        self.assertFalse(self.file.exists())

    def send_bytes(self, body):
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def send(self, message):
        self.send_bytes(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def receive(self, wanted):
        while True:
            length = int(self.server.stdout.readline().split()[1])
            self.server.stdout.readline()
            message = json.loads(self.server.stdout.read(length))
            if wanted(message):
                return message

    def call(self, method, params):
        self.send({"id": 1, "method": method, "params": params})
        return self.receive(lambda message: message.get("id") == 1)

    def type(self, text):
        self.version += 1
        item = {**self.document, "version": self.version, "languageId": "cuda", "text": text}
        method = "textDocument/didOpen" if self.version == 1 else "textDocument/didChange"
        self.send({"method": method, "params": {"textDocument": item, "contentChanges": [{"text": text}]}})

    def diagnostics(self):
        message = self.receive(lambda message: message.get("params", {}).get("version") == self.version)
        return message["params"]["diagnostics"]

    def until(self, rules):
        while [each.get("code") for each in self.diagnostics()] != rules:
            pass

    def actions(self, line):
        at = {"line": line, "character": 0}
        params = {"textDocument": self.document, "range": {"start": at, "end": at}, "context": {"diagnostics": []}}
        return self.call("textDocument/codeAction", params)["result"]

    def edits(self, action, file=None):
        return self.call("codeAction/resolve", action)["result"]["edit"]["changes"][(file or self.file).as_uri()]

    def test_positions_count_utf16(self):
        self.type(FAULT)
        (found,) = self.diagnostics()
        self.assertEqual(found["range"]["start"], {"line": 0, "character": FAULT.index("delete") + 1})
        self.assertEqual(found["relatedInformation"][0]["location"]["uri"], self.file.as_uri())
        hover = self.call("textDocument/hover", {"textDocument": self.document, "position": found["range"]["start"]})
        self.assertIn("# delete-mismatch", hover["result"]["contents"]["value"])

    def test_quick_fix_fix_all_and_suppression(self):
        text = (FAULT + FAULT.replace("f()", "g()")).replace("\n", "\r\n")
        self.type(text)
        fix, ignore, fix_all = self.actions(1)
        self.assertEqual(applied(text, self.edits(fix)), "delete[] p".join(text.rsplit("delete p", 1)))
        self.assertEqual(applied(text, self.edits(fix_all)), text.replace("delete p", "delete[] p"))
        self.type(applied(text, self.edits(ignore)))
        self.assertEqual([each["range"]["start"]["line"] for each in self.diagnostics()], [0])
        self.assertEqual(self.call("codeAction/resolve", fix)["error"]["code"], -32801)

    def test_client_that_resolves_nothing(self):
        self.call("initialize", {"capabilities": {}})
        self.type(FAULT)
        self.assertIn("delete[]", applied(FAULT, self.actions(0)[0]["edit"]["changes"][self.file.as_uri()]))

    def test_unsafe_fix_in_another_file(self):
        header = self.folder / "make.h"
        header.write_text("inline void make(int *p) { (void)cudaMalloc(&p, 4); }\n")
        self.type('#include "make.h"\nvoid f() { int *p = 0; make(p); (void)cudaMemset(p, 0, 4); }\n')
        fix = self.actions(1)[0]
        self.assertTrue(fix["title"].startswith("Unsafe fix"))
        self.assertIn("int *&p", applied(header.read_text(), self.edits(fix, header)))
        self.assertNotIn("*&p", header.read_text())

    def test_changes_on_disk(self):
        header = self.folder / "size.h"
        header.write_text("#define MAKE new int\n")
        self.type('#include "size.h"\nvoid f() { int *p = MAKE; delete p; }\n')
        self.assertEqual(self.diagnostics(), [])
        header.write_text("#ifdef ONE\n#define MAKE new int\n#else\n#define MAKE new int[8]\n#endif\n")
        self.until(["delete-mismatch"])
        settings = self.folder / ".cudafix.yaml"
        settings.write_text("ignore: [delete-mismatch]\n")
        self.until([])
        settings.unlink()
        self.until(["delete-mismatch"])
        entry = {"directory": str(self.folder), "file": "a.cu", "command": "nvcc -DONE -c a.cu"}
        (self.folder / "compile_commands.json").write_text(json.dumps([entry]))
        self.until([])

    def test_survives_bad_input(self):
        for body, code in [(b"{", -32700), (b"[" * 100000, -32700), (b"[]", -32600), (b'{"jsonrpc":"2.0"}', -32600)]:
            self.send_bytes(body)
            self.assertEqual(self.receive(lambda message: "error" in message)["error"]["code"], code)
        self.send({"method": "textDocument/didOpen", "params": 3})
        self.assertEqual(self.call("no/such", {})["error"]["code"], -32601)
        self.assertEqual(self.call("codeAction/resolve", 3)["error"]["code"], -32602)
        for text, why in [("void f( {", "does not parse"), ("#pragma clang __debug crash\n", "crashed")]:
            self.type(text)
            self.assertIn(why, self.diagnostics()[0]["message"])
        for _ in range(50):
            self.type("int half")
        self.type(FAULT)
        self.assertEqual(self.diagnostics()[0]["code"], "delete-mismatch")


unittest.main()
