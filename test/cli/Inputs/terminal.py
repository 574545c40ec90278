"""terminal.py ANSWERS COMMAND...: runs COMMAND on a pseudo-terminal, types one of the
comma-separated ANSWERS at each prompt, and prints the screen with escapes spelt as <ESC>."""

import os
import pty
import signal
import sys

KEYS = {"^C": b"\x03", "^D": b"\x04"}
answers = [answer for answer in sys.argv[1].split(",") if answer]
child, terminal = pty.fork()
if child == 0:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execvpe(sys.argv[2], sys.argv[2:], {**os.environ, "TERM": "xterm"})

signal.alarm(300)
screen, answered = b"", 0
while True:
    try:
        screen += os.read(terminal, 4096)
    except OSError:
        break
    if screen.count(b"?]? ") > answered:
        answer = answers[answered]
        os.write(terminal, KEYS.get(answer, answer.encode() + b"\n"))
        answered += 1

print(screen.decode().replace("\x1b", "<ESC>").replace("\r\n", "\n").replace("\r", "<CR>"))
assert answered == len(answers), f"only {answered} questions were asked"
status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
sys.exit(status if status >= 0 else 128 - status)
