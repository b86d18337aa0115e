#!/usr/bin/env python3
"""lsp.py: times the language server from a key to its errors, in a script of 2,000 lines."""
import json
import statistics
import subprocess
import sys
import time
from typing import IO, Any

from measure import heading, milliseconds, release_build, row

LINES = 2000
KEYS = 20
GOAL_SECONDS = 0.1
URI = "untitled:bench.odds"
RUNAWAY = "sum([sum([median((n)d100 + m) for n in 1..9999]) for m in 1..9999])"


class Editor:
    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self.requests, self.replies, self.version = requests, replies, 0

    def send(self, **message: Any) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.requests.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.requests.flush()

    def wait_for_errors(self, count: int) -> None:
        while True:
            length = int(self.replies.readline().split(b":")[1])
            params = json.loads(self.replies.read(length + 2)).get("params", {})
            if params.get("version") == self.version and len(params["diagnostics"]) == count:
                return

    def type(self, line: int, start: int, end: int, text: str, errors: int) -> float:
        self.version += 1
        span = {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}
        document = {"uri": URI, "version": self.version}
        began = time.perf_counter()
        changes = [{"range": span, "text": text}]
        self.send(method="textDocument/didChange", params={"textDocument": document, "contentChanges": changes})
        self.wait_for_errors(errors)
        return time.perf_counter() - began


def script(first: str) -> list[str]:
    lines = [first, "skill = 3+"]
    for n in range(LINES // 3):
        lines += [f"volley_{n} = bucket {n % 30 + 1} skill save {n % 5 + 2}+", f"P(volley_{n} >= {n % 7})"]
        lines += [f"check mean(volley_{n}) < {n % 30 + 1}"]
    return lines


def times(binary: str, lines: list[str], line: int, column: int, key: str) -> list[float]:
    """Each key makes one error, and is then taken back."""
    with subprocess.Popen([binary, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        editor = Editor(server.stdin, server.stdout)
        editor.send(id=1, method="initialize", params={"capabilities": {}})
        document = {"uri": URI, "languageId": "oddsmith", "version": 0, "text": "\n".join(lines)}
        editor.send(method="textDocument/didOpen", params={"textDocument": document})
        editor.wait_for_errors(0)
        time.sleep(1)
        seconds = []
        for _ in range(KEYS):
            seconds.append(editor.type(line, column, column, key, 1))
            editor.type(line, column, column + len(key), "", 0)
        server.kill()
    return seconds


def main() -> None:
    binary, middle, is_short = release_build(), LINES // 2 - 1, False
    heading("A key that makes", "Median, ms", "Slowest, ms")
    for name, first, line, column, key in [
        ("a syntax error", "1", middle, 2, "*"),
        ("an unknown name", "1", middle, 2, "x"),
        ("a syntax error in a rule that all the rest read", "1", 1, 8, "*"),
        ("a syntax error, below a runaway rule", RUNAWAY, middle, 2, "*"),
    ]:
        seconds = times(binary, script(first), line, column, key)
        row(name, milliseconds(statistics.median(seconds)), milliseconds(max(seconds)))
        is_short |= statistics.median(seconds) > GOAL_SECONDS
    sys.exit(is_short)


if __name__ == "__main__":
    main()
