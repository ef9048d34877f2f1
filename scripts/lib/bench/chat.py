"""Times the built-in model beside llama.cpp: the same GGUF file, the same threads, the same numbers of tokens."""

import argparse
import json
import os
import re
import statistics
import sys
import tempfile
from pathlib import Path

from harness import finish, hub_variables, playbook, run

SECONDS = {"s": 1, "ms": 1e-3, "µs": 1e-6}
LINE = "Ticket {0}: a customer at branch {1} says that the invoice export stops after {2} rows and shows no error.\n"
LEAST_RATIO, MOST_GIGABYTES, MOST_LOAD_SECONDS = 0.8, 3.5, 5


def request(lines):
    tickets = "".join(LINE.format(4100 + 7 * number, number + 1, 250 * (number + 2)) for number in range(lines))
    return f"{tickets}\nWrite these customers an apology, in three sentences."


def logged(log, event):
    """The tokens and the seconds in one of the model's timing lines."""
    plain = re.sub(r"\x1b\[[0-9;]*m", "", log)
    tokens, number, unit = re.search(rf"{event}(?: tokens=(\d+))? .*elapsed=([\d.]+)(\S+)", plain).groups()
    return int(tokens or 0), float(number) * SECONDS[unit]


def gguf_of(model, home):
    if not Path(model).is_file():
        folder = playbook(home, "model", "download", model, variables=hub_variables()).output.strip()
        model = next(Path(folder).glob("*.gguf"), None) or sys.exit(f"error: {model} is not kept as a GGUF file")
    return Path(model).absolute()


def theirs(home, options, *test):
    command = [options.llama_bench, "--model", options.gguf, "--threads", options.threads, "-r", "1", "--no-warmup"]
    return json.loads(run([*command, "-o", "json", *map(str, test)], home).output)[0]["avg_ts"]


def main():
    parser = argparse.ArgumentParser(prog="scripts/bench chat")
    parser.add_argument("--llama-bench", required=True, help=argparse.SUPPRESS)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM3-3B", help="or a GGUF file")
    parser.add_argument("--threads", default=str(os.cpu_count()))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--lines", type=int, default=6, help="of the request, at about 27 tokens each")
    options = parser.parse_args()

    rates, loads, peaks = {"reading": ([], []), "generating": ([], [])}, [], []
    with tempfile.TemporaryDirectory(prefix="playbooks-bench-") as folder:
        options.gguf = gguf_of(options.model, Path(folder) / "download")
        variables = {"PLAYBOOK_MODEL": options.gguf, "PLAYBOOK_LOG": "playbook_local=info", "RAYON_NUM_THREADS": options.threads}
        for number in range(options.runs):
            # A new library with no playbook, so that there is nothing to choose and nothing kept.
            home = Path(folder) / str(number)
            ours = playbook(home, "ask", "--provider", "built-in", request(options.lines), variables=variables)
            (read, reading), (written, generating) = (logged(ours.errors, it) for it in ("read the prompt", "wrote the answer"))
            loads.append(logged(ours.errors, "loaded the model")[1])
            peaks.append(ours.megabytes / 1000)
            rates["reading"][0].append(read / reading)
            rates["generating"][0].append(written / generating)
            rates["reading"][1].append(theirs(home, options, "-p", read, "-n", 0))
            rates["generating"][1].append(theirs(home, options, "-p", 0, "-n", written, "--n-depth", read))
            latest = (f"{task} {both[0][-1]:.1f} against {both[1][-1]:.1f}" for task, both in rates.items())
            print(f"run {number + 1}:", ", ".join(latest), flush=True)

    print(f"{read} tokens read, then {written} generated, on {options.threads} threads; tokens a second in each run")
    targets = []
    for task, both in rates.items():
        for name, each in zip(("built-in", "llama.cpp"), both):
            print(f"{task:12}{name:11}median {statistics.median(each):6.1f}   of", *(f"{rate:.1f}" for rate in each))
        ratio = statistics.median(both[0]) / statistics.median(both[1])
        targets.append((f"{task} is {ratio:.2f} times as fast as llama.cpp's (least: {LEAST_RATIO})", ratio >= LEAST_RATIO))
    load, peak = statistics.median(loads), max(peaks)
    targets.append((f"loading takes {load:.1f} s (limit: {MOST_LOAD_SECONDS})", load < MOST_LOAD_SECONDS))
    targets.append((f"memory peaks at {peak:.2f} GB (limit: {MOST_GIGABYTES})", peak < MOST_GIGABYTES))
    finish(targets)


if __name__ == "__main__":
    main()
