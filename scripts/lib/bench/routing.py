"""Measures how often the right playbook ranks first, what examples change, and how long a turn waits for it."""

import argparse
import contextlib
import json
import os
import shutil
import sqlite3
import sys
import tempfile
from pathlib import Path

from harness import finish, hub_variables, p95, playbook, report_times
from libraries import expect, fill, records

# Percent of requests with the right playbook first, and among the first ten.
TARGETS = {"skills-real": (62, 90), "toole": (60, 85)}
LEAST_GAIN, MOST_LOSS = 8, 2
# Playbooks, and the p95 in milliseconds that is allowed for so many.
LIMITS = {2_000: 60, 20_000: 150}
# Far less than typing a request takes. The app ranks meanwhile, so the time without it is reported too.
PAUSE_SECONDS = 0.5
MODEL = "ibm-granite/granite-embedding-small-english-r2"


def halves(folder):
    """Deals the requests of each playbook out in turn. The weights were tuned on the first half."""
    dealt, next_half = ([], []), {}
    for request in map(json.loads, (folder / "queries.jsonl").read_text(encoding="utf-8").splitlines()):
        label = next(iter(request["expected"]), None)
        half = next_half.setdefault(label, len(next_half) % 2)
        next_half[label] = 1 - half
        if label:
            dealt[half].append(request)
    return dealt


def index(home, originals, vectors):
    """Indexes the library, but for the `vectors` that are known by name. Returns those of all its playbooks."""
    heads = "FROM playbooks p JOIN revisions r ON r.id = p.head"
    with contextlib.closing(sqlite3.connect(home / "library/library.db")) as db:
        ids = dict(db.execute("SELECT name, id FROM playbooks"))
        known = [(MODEL, bytes.fromhex(vectors[of]), ids[name]) for name, of in originals.items() if of in vectors]
        with db:
            db.executemany(
                f"INSERT INTO embeddings SELECT r.pack, ?, 1, ?, 0 {heads} WHERE p.id = ?", known
            )
        ran = playbook(home, "--json", "index", variables=hub_variables())
        expect("the index", json.loads(ran.output)["embedded"], len(originals))
        if not known:
            print(f"  playbook index: {ran.seconds:.0f} s, {ran.megabytes:.0f} MB", flush=True)
        return dict(db.execute(f"SELECT p.name, hex(vector) {heads} JOIN embeddings USING (pack)"))


def places(home, requests):
    """Where the right playbook ranks for each request, from 0."""
    (home / "batch.jsonl").write_text("".join(json.dumps({"query": r["query"]}) + "\n" for r in requests))
    ran = playbook(home, "--json", "route", "--batch", "batch.jsonl", variables=hub_variables())
    if ran.errors:
        sys.exit(f"error: route said: {ran.errors}")
    rankings = [json.loads(line)["ranked"] for line in ran.output.splitlines()]
    return [
        next((place for place, name in enumerate(ranked) if name in request["expected"]), sys.maxsize)
        for request, ranked in zip(requests, rankings, strict=True)
    ]


def places_with(home, examples, requests):
    """The same, in a copy of the library that has been given examples."""
    copy = shutil.copytree(home, home.with_name("taught"))
    for example in examples:
        playbook(copy, "examples", "add", example["expected"][0], "--", example["query"])
    playbook(copy, "index", variables=hub_variables())
    found = places(copy, requests)
    shutil.rmtree(copy)
    return found


def report(what, found):
    first, in_ten = (100 * sum(place < depth for place in found) / len(found) for depth in (1, 10))
    print(f"  {what:52}{first:5.1f} / {in_ten:4.1f}   of {len(found)}", flush=True)
    return first, in_ten


def accuracy(name, home, tuning, unseen):
    report("words and meaning, the tuning half", places(home, tuning))
    first, in_ten = report("words and meaning", places(home, unseen))
    taught, _ = report("with the tuning half as examples", places_with(home, tuning, unseen))

    # Every other playbook gets its examples and the rest are asked for, and then the other way round.
    side = {label: number % 2 for number, label in enumerate(sorted({r["expected"][0] for r in tuning + unseen}))}
    untaught = []
    for has_examples in (0, 1):
        examples = [request for request in tuning if side[request["expected"][0]] == has_examples]
        untaught += places_with(home, examples, [r for r in unseen if side[r["expected"][0]] != has_examples])
    rare, _ = report("without examples, while half of the others have them", untaught)

    least_first, least_in_ten = TARGETS[name]
    return [
        (f"{name}: first for {first:.1f}% (at least {least_first})", first >= least_first),
        (f"{name}: in the first ten for {in_ten:.1f}% (at least {least_in_ten})", in_ten >= least_in_ten),
        (f"{name}: examples add {taught - first:.1f} points (at least {LEAST_GAIN})", taught - first >= LEAST_GAIN),
        (f"{name}: those without lose {first - rare:.1f} points (at most {MOST_LOSS})", first - rare <= MOST_LOSS),
    ]


def speed(work, playbooks, vectors, requests):
    """Copies take the vector of their original: embedding them takes half an hour, and no value is slower to compare."""
    # Needs X's libraries, which accuracy does not.
    from enter import enter_times
    from screen import Screen

    targets = []
    with Screen() as screen:
        screen.boot(work / "desktop")
        for count, limit in LIMITS.items():
            home = work / str(count)
            index(home, fill(home, playbooks, count), vectors)
            os.sync()
            variables = {"PLAYBOOK_HOME": str(home / "library"), **hub_variables()}
            times = enter_times(screen, variables, requests, PAUSE_SECONDS)
            report_times(f"Enter to the request, {count:,} playbooks", times)
            report_times("  with no pause after a paste", enter_times(screen, variables, requests, 0))
            text = f"Enter to the request has a p95 of {p95(times):.0f} ms at {count:,} playbooks (limit: {limit})"
            targets.append((text, p95(times) <= limit))
    return targets


def main():
    parser = argparse.ArgumentParser(prog="scripts/bench routing")
    parser.add_argument("folder", type=Path, help="holds skills-real and toole")
    parser.add_argument("--only", choices=["accuracy", "speed"])
    parser.add_argument("--turns", type=int, default=100, help="to time, for each size of library")
    parser.add_argument("--vectors", type=Path, help="a folder that keeps the playbooks' vectors for the next run")
    options = parser.parse_args()

    targets = []
    with tempfile.TemporaryDirectory(prefix="playbooks-bench-") as folder:
        work = Path(folder)
        for name in ["skills-real"] if options.only == "speed" else TARGETS:
            source, home = options.folder.resolve() / name, work / name
            if not (source / "queries.jsonl").exists():
                sys.exit(f"error: {source} has no queries.jsonl")
            playbooks, (tuning, unseen) = list(records(source, work / "scratch")), halves(source)
            print(f"{name}: {len(playbooks):,} playbooks, {os.cpu_count()} cores; percent first / in the first ten")
            originals = fill(home, playbooks, len(playbooks))
            if options.only != "speed":
                report("words alone", places(home, unseen))

            kept = (options.vectors or work) / f"{name}.json"
            vectors = index(home, originals, json.loads(kept.read_text()) if kept.exists() else {})
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_text(json.dumps(vectors))

            if options.only != "speed":
                targets += accuracy(name, home, tuning, unseen)
            if options.only != "accuracy" and name == "skills-real":
                requests = list(dict.fromkeys(request["query"] for request in unseen))
                spread = requests[:: max(1, len(requests) // options.turns)][: options.turns]
                targets += speed(work, playbooks, vectors, spread)
    finish(targets)


if __name__ == "__main__":
    main()
