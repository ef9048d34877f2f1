"""What the benchmarks need: running a command in a throwaway home, and judging targets."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str
    errors: str


def run(command, home, allowed=(0,), variables=None):
    """Runs in `home`, with none of the caller's settings. Memory is the peak resident size."""
    home.mkdir(parents=True, exist_ok=True)
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "PLAYBOOK_HOME": str(home / "library"),
        "PLAYBOOK_STARTERS": "0",
        "DO_NOT_TRACK": "1",
        **(variables or {}),
    }
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=home, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode not in allowed:
            said = (output.read()[-1000:] + errors.read()[-1000:]).decode(errors="replace")
            sys.exit(f"error: {' '.join(map(str, command))} exited with {process.returncode}:\n{said}")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Run(seconds, peak / 1e6, output.read().decode(), errors.read().decode(errors="replace"))


def playbook(home, *arguments, allowed=(0,), variables=None):
    return run([Path(os.environ["PLAYBOOK_BIN"]).resolve(), *arguments], home, allowed, variables)


def playbook_json(home, *arguments, allowed=(0,)):
    return json.loads(playbook(home, "--json", *arguments, allowed=allowed).output)


def finish(targets):
    """Prints each (text, met) and exits 1 unless all are met."""
    for text, met in targets:
        print(f"{'ok    ' if met else 'MISSED'}  {text}")
    sys.exit(0 if all(met for _, met in targets) else 1)
