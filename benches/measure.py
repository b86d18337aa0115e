"""Builds oddsmith, and times it as a whole process."""
import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path.home() / ".cache" / "oddsmith-peers"
REPEATS = 3


@dataclass(order=True)
class Run:
    seconds: float
    megabytes: float
    output: str


def release_build() -> str:
    """The binary named by ODDSMITH, or else a fresh release build."""
    if "ODDSMITH" in os.environ:
        return os.environ["ODDSMITH"]
    return built("oddsmith")


def built(name: str) -> str:
    """The command or `engine.rs`. They are built together, and so share one build of the library."""
    build = ["cargo", "build", "--quiet", "--release", "--locked", "--bins", "--example=engine", "--message-format=json"]
    made = [json.loads(line) for line in subprocess.check_output(build, cwd=ROOT, text=True).splitlines()]
    return next(str(one["executable"]) for one in made if one.get("executable") and one["target"]["name"] == name)


def peer_python(variable: str, folder: str, *packages: str) -> str:
    """The Python that this environment variable names, or else one in the user's cache folder with these packages."""
    if variable in os.environ:
        return os.environ[variable]
    python = CACHE / folder / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", CACHE / folder], check=True)
    subprocess.run([python, "-m", "pip", "-q", "--disable-pip-version-check", "install", *packages], check=True)
    return str(python)


def run(command: list[str]) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command, output)
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return Run(seconds, usage.ru_maxrss * bytes_per_unit / 1e6, output)


def best(command: list[str], repeats: int = REPEATS) -> Run:
    return min(run(command) for _ in range(repeats))


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.{1 if seconds < 0.1 else 0}f}"
