"""Times the built-in model beside llama.cpp: the same weights in Q8_0, the same threads, the same numbers of tokens."""

import argparse
import json
import os
import re
import statistics
import tempfile
from pathlib import Path

from harness import finish, playbook, run

SECONDS = {"s": 1, "ms": 1e-3, "µs": 1e-6}
# llama.cpp hands batches of 32 tokens or more to its BLAS. Either way may be the faster, so it gets both.
BATCHES = "512,16"
LINE = "Ticket {0}: a customer at branch {1} says that the invoice export stops after {2} rows and shows no error.\n"


def request(lines):
    tickets = "".join(LINE.format(4100 + 7 * number, number + 1, 250 * (number + 2)) for number in range(lines))
    return f"{tickets}\nWrite these customers a letter of apology, in one paragraph."


def logged(log, event):
    """The tokens of one of the model's timing lines, and how many it got through in a second."""
    plain = re.sub(r"\x1b\[[0-9;]*m", "", log)
    tokens, number, unit = re.search(rf"{event} tokens=(\d+) .*elapsed=([\d.]+)(\S+)", plain).groups()
    return int(tokens), int(tokens) / (float(number) * SECONDS[unit])


def ours(home, options):
    variables = {"PLAYBOOK_MODEL": options.folder, "PLAYBOOK_LOG": "playbook_local=info", "RAYON_NUM_THREADS": options.threads}
    log = playbook(home, "ask", "--provider", "built-in", request(options.lines), variables=variables).errors
    return logged(log, "read the prompt"), logged(log, "wrote the answer")


def theirs(home, options, *test):
    """llama.cpp's best rate among the settings that `test` lists."""
    command = [options.llama_bench, "--model", options.gguf, "--threads", options.threads, "-r", "1", "-o", "json"]
    return max(result["avg_ts"] for result in json.loads(run([*command, *map(str, test)], home).output))


def main():
    parser = argparse.ArgumentParser(prog="scripts/bench chat")
    for name in ("--llama-bench", "--folder", "--gguf"):
        parser.add_argument(name, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--threads", default=str(os.cpu_count()))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--lines", type=int, default=8, help="of the request, at about 35 tokens each")
    options = parser.parse_args()

    rates = {"reading": ([], []), "generating": ([], [])}
    with tempfile.TemporaryDirectory(prefix="playbooks-bench-") as folder:
        for number in range(options.runs):
            # A new library, so that nothing learnt from one run changes the next.
            home = Path(folder) / str(number)
            (read, reading), (written, generating) = ours(home, options)
            rates["reading"][0].append(reading)
            rates["generating"][0].append(generating)
            rates["reading"][1].append(theirs(home, options, "-p", read, "-n", 0, "-ub", BATCHES))
            rates["generating"][1].append(theirs(home, options, "-p", 0, "-n", written, "--n-depth", read))
            latest = (f"{task} {both[0][-1]:.1f} against {both[1][-1]:.1f}" for task, both in rates.items())
            print(f"run {number + 1}:", ", ".join(latest), flush=True)

    print(f"{read} tokens read, then {written} generated, on {options.threads} threads; tokens a second in each run")
    targets = []
    for (task, both), least in zip(rates.items(), (0.75, 1)):
        for name, each in zip(("built-in", "llama.cpp"), both):
            print(f"{task:12}{name:11}median {statistics.median(each):6.1f}   of", *(f"{rate:.1f}" for rate in each))
        ratio = statistics.median(both[0]) / statistics.median(both[1])
        targets.append((f"{task} is {ratio:.2f} times as fast as llama.cpp's (least: {least})", ratio >= least))
    finish(targets)


if __name__ == "__main__":
    main()
