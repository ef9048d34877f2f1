"""Measures how often a model picks and follows the right playbook for a plainly worded request.

The model is the one that your library has, or the one that --provider and the PLAYBOOK_ variables name. Your playbooks
and conversations are neither read nor changed. A hosted model is called for every request, at its usual price.
"""

import argparse
import contextlib
import json
import os
import re
import signal
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from harness import binary, finish
from libraries import fill

SETS = Path(__file__).parent / "everyday"
# Percent, for the default built-in model on the unseen set.
TARGETS = {"fired": 75, "followed": 60, "quiet": 85}


@dataclass
class Answered:
    playbooks: list[str]
    answer: str
    error: str | None
    seconds: float


def lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]


def own_library() -> Path:
    data = {
        "darwin": Path.home() / "Library/Application Support",
        "win32": Path(os.environ.get("LOCALAPPDATA", "")),
    }.get(sys.platform, Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"))
    return Path(os.environ.get("PLAYBOOK_HOME") or data / "playbooks").resolve() / "library.db"


class Library:
    """A set's playbooks, or the starters, with the caller's choice of model. Keys stay in the keyring."""

    def __init__(self, home: Path, folder: Path, provider: str | None) -> None:
        self.home = home
        self.command = [binary("playbook"), "--json", *(["--provider", provider] if provider else [])]
        self.variables = {**os.environ, "PLAYBOOK_HOME": str(home / "library"), "PLAYBOOK_STARTERS": "1"}
        home.mkdir()
        if (folder / "playbooks.jsonl").exists():
            playbooks = lines(folder / "playbooks.jsonl")
            fill(home, playbooks, len(playbooks))
        self.run("list")
        if own_library().exists():
            with contextlib.closing(sqlite3.connect(f"{own_library().as_uri()}?mode=ro", uri=True)) as own:
                saved = own.execute("SELECT key, value FROM settings WHERE key = 'models'").fetchall()
            with contextlib.closing(sqlite3.connect(home / "library/library.db")) as db, db:
                db.executemany("REPLACE INTO settings VALUES (?, ?)", saved)
        self.model = self.run("model")["choice"] or sys.exit("error: no model is set up; try --provider built-in")

    def run(self, *arguments: str) -> dict:
        ran = subprocess.run([*self.command, *arguments], env=self.variables, capture_output=True, text=True)
        return json.loads(ran.stdout) if ran.returncode == 0 else sys.exit(f"error: {ran.stdout}{ran.stderr}")

    def ask(self, query: str, expected: str) -> Answered:
        """The built-in model has chosen before it reads the request, so an answer that cannot count is stopped there."""
        began, playbooks, stopped = time.perf_counter(), [], False
        with tempfile.TemporaryFile("w+") as output:
            process = subprocess.Popen(
                [*self.command, "ask", "--", query],
                cwd=self.home, env=self.variables, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE, text=True,
            )
            for note in process.stderr:
                playbooks += re.findall(r"^Using the playbook (\S+)", note)
                if note.startswith("Reading the request") and playbooks != [expected] and not stopped:
                    stopped = True
                    process.send_signal(signal.SIGINT)
            process.wait()
            output.seek(0)
            result = json.load(output)
        error = None if stopped else result.get("error", {}).get("message")
        return Answered(playbooks, result.get("answer", ""), error, time.perf_counter() - began)


def measure(library: Library, requests: list[dict], verbose: bool) -> dict[str, float]:
    results: dict[str, list[bool]] = {name: [] for name in TARGETS}
    times = []
    for request in requests:
        got = library.ask(request["query"], request["expected"])
        missing = [pattern for pattern in request["matches"] if not re.search(pattern, got.answer, re.IGNORECASE)]
        if request["expected"]:
            fired = got.playbooks == [request["expected"]]
            results["fired"].append(fired)
            results["followed"].append(fired and not missing and not got.error)
            times += [got.seconds] * fired
            verdict = "followed" if results["followed"][-1] else "fired" if fired else "MISSED"
        else:
            # A request that failed has not shown that it would stay quiet.
            results["quiet"].append(not got.playbooks and not got.error)
            verdict = "quiet" if results["quiet"][-1] else "MISFIRED"
        details = f"  {request['query']}  {got.playbooks}  lacks {missing}\n{got.answer}\n" if verbose else ""
        print(f"{verdict:9}{got.seconds:4.0f} s  {got.error or ''}{details}", flush=True)
    if times:
        print(f"an answer by its playbook took {statistics.median(times):.0f} s in the median")
    for name, each in results.items():
        print(f"{name:9}{sum(each)} of {len(each)}")
    return {name: 100 * statistics.mean(each) for name, each in results.items() if each}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench everyday", description=__doc__)
    names = ", ".join(sorted(path.name for path in SETS.iterdir()))
    parser.add_argument("set", nargs="?", default="unseen", help=f"{names}, or a folder like them (default: unseen)")
    parser.add_argument("--provider", help="as for playbook itself")
    parser.add_argument("--search", default="english", help="the search model, as for playbook index")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="ask only every Nth request")
    parser.add_argument("--verbose", action="store_true", help="print requests and answers; not for a set that is to stay unseen")
    options = parser.parse_args()

    folder = Path(options.set) if Path(options.set, "requests.jsonl").exists() else SETS / options.set
    if not (folder / "requests.jsonl").exists():
        sys.exit(f"error: {options.set} is not one of {names}, nor a folder with requests.jsonl")
    with tempfile.TemporaryDirectory(prefix="playbooks-bench-") as work:
        library = Library(Path(work) / "home", folder, options.provider)
        library.run("index", "--model", options.search)
        print(f"{folder.name}: {library.model['model']} ({library.model['provider']}), {options.search} search", flush=True)
        figures = measure(library, lines(folder / "requests.jsonl")[:: options.every], options.verbose)
    finish([(f"{name} {it:.1f}% (at least {TARGETS[name]})", it >= TARGETS[name]) for name, it in figures.items()])


if __name__ == "__main__":
    main()
