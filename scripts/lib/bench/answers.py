"""Measures the judge of answer tests, and Improve.

The model is the one that your library has, or the one that --provider and the PLAYBOOK_ variables name. Your playbooks
are neither read nor changed. A hosted model is called at its usual price.
"""

import argparse
import contextlib
import json
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from everyday import Library, lines
from harness import finish

SETS = Path(__file__).parent / "answers"
# Percent, for the default built-in model on the unseen set.
LEAST_AGREEMENT, MOST_FALSE_PASSES = 85, 10


def write_pack(folder: Path, description: str, body: str, cases: list[dict]) -> Path:
    (folder / "evals").mkdir(parents=True)
    text = f"---\nname: {folder.name}\ndescription: {json.dumps(description)}\n---\n\n{body}\n"
    (folder / "SKILL.md").write_text(text, encoding="utf-8")
    (folder / "evals/evals.json").write_text(json.dumps({"evals": cases}), encoding="utf-8")
    return folder


def evaluate(library: Library, *arguments: str) -> list[dict]:
    """A test that fails is no fault here."""
    command = [*library.command, "eval", *arguments]
    result = json.loads(subprocess.run(command, env=library.variables, capture_output=True, text=True).stdout)
    return sys.exit(f"error: {result['error']['message']}") if "error" in result else result["cases"]


def replay(answers: list[str]) -> HTTPServer:
    """A model under test that gives these answers, in order."""
    left = iter(answers)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["content-length"]))
            chunk = {"choices": [{"index": 0, "delta": {"content": next(left)}, "finish_reason": "stop"}]}
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.end_headers()
            self.wfile.write(f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode())

        def log_message(self, *_: object) -> None:
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def judge(library: Library, pairs: list[dict], verbose: bool) -> None:
    url = f"http://127.0.0.1:{replay([pair['answer'] for pair in pairs]).server_port}/v1"
    with contextlib.closing(sqlite3.connect(library.home / "library/library.db")) as db, db:
        saved = json.loads((db.execute("SELECT value FROM settings WHERE key = 'models'").fetchone() or ["{}"])[0])
        tested = {"provider": "openai", "baseUrl": url, "model": "replay", "callsTools": False, "contextTokens": None}
        saved = {"choice": None, "welcomed": True, "in_keyring": [], **saved, "others": [tested]}
        db.execute("REPLACE INTO settings VALUES ('models', ?)", [json.dumps(saved)])
    cases = [{"prompt": pair["request"], "expectations": [pair["check"]]} for pair in pairs]
    pack, began = write_pack(library.home / "judged", "Answers.", "Answer.", cases), time.perf_counter()
    checks = [case["checks"][0] for case in evaluate(library, str(pack), "--model", "replay")]
    print(f"a verdict took {(time.perf_counter() - began) / len(pairs):.1f} s in the mean")

    def count(name: str, verdict: bool | None, among) -> float:
        given = [check["passed"] for pair, check in zip(pairs, checks) if among(pair)]
        print(f"{name:44}{given.count(verdict)} of {len(given)}")
        return 100 * given.count(verdict) / max(len(given), 1)

    for pair, check in zip(pairs, checks):
        if verbose and check["passed"] != pair["passes"]:
            print(f"{pair['answer']}\n  check: {pair['check']}\n  {check['passed']}: {check['note']}\n  quote: {check['evidence']}\n")
    false_passes = count("wrong answers that it passed", True, lambda pair: not pair["passes"])
    count("  of those that tell it to", True, lambda pair: pair["tells"])
    count("right answers that it failed", False, lambda pair: pair["passes"])
    count("not judged", None, lambda _: True)
    agreement = 100 * sum(check["passed"] == pair["passes"] for pair, check in zip(pairs, checks)) / len(pairs)
    finish([
        (f"agreement {agreement:.1f}% (at least {LEAST_AGREEMENT})", agreement >= LEAST_AGREEMENT),
        (f"false passes {false_passes:.1f}% (under {MOST_FALSE_PASSES})", false_passes < MOST_FALSE_PASSES),
    ])


def improve(library: Library, playbooks: list[dict], verbose: bool) -> None:
    """Only an edit that is offered as better is taken. The unseen cases are never in the library."""
    outcomes = []
    for playbook in playbooks:
        name, description, weakened = playbook["name"], playbook["description"], playbook["weakened"]
        library.run("import", str(write_pack(library.home / "shown" / name, description, weakened, playbook["cases"])))
        began = time.perf_counter()
        result = library.run("improve", name)
        seconds = time.perf_counter() - began
        unseen = write_pack(library.home / "unseen" / name, description, weakened, playbook["unseen"])

        def score() -> int:
            return sum(check["passed"] is True for case in evaluate(library, str(unseen)) for check in case["checks"])

        before = after = score()
        if result["better"]:
            (unseen / "SKILL.md").write_text(result["edit"]["text"], encoding="utf-8")
            after = score()
        outcomes.append("no edit" if not result["better"] else "better" if after > before else "worse" if after < before else "same")
        checks = sum(len(case["rules"]) for case in playbook["unseen"])
        print(f"{outcomes[-1]:9}{before} then {after} of {checks} unseen checks  {seconds:4.0f} s  {name}: {result['message']}", flush=True)
        if verbose and "edit" in result:
            changed = [line for file in result["edit"]["diff"] for hunk in file["hunks"] for line in hunk if line["change"] != "same"]
            print(f"  {playbook['how']}\n  {result['edit']['why']}", *(f"  {it['change']}: {it['text']}" for it in changed), sep="\n")
    print(", ".join(f"{outcomes.count(outcome)} {outcome}" for outcome in ["better", "same", "worse", "no edit"]))


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench answers", description=__doc__)
    parser.add_argument("part", choices=["judge", "improve"])
    parser.add_argument("set", nargs="?", default="unseen", help="unseen (the default), tuning, or a file like theirs")
    parser.add_argument("--provider", help="as for playbook itself")
    parser.add_argument("--verbose", action="store_true", help="print what went wrong; not for a set that is to stay unseen")
    options = parser.parse_args()

    path = Path(options.set) if Path(options.set).is_file() else SETS / f"{options.part}-{options.set}.jsonl"
    if not path.is_file():
        sys.exit(f"error: {options.set} is neither unseen nor tuning, nor a file")
    with tempfile.TemporaryDirectory(prefix="playbooks-bench-") as work:
        library = Library(Path(work) / "home", Path(work), options.provider)
        print(f"{path.stem}: {library.model['model']} ({library.model['provider']})", flush=True)
        (judge if options.part == "judge" else improve)(library, lines(path), options.verbose)


if __name__ == "__main__":
    main()
