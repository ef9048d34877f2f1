"""What the benchmarks need: running a command in a throwaway home, and judging targets."""

import json
import math
import os
import statistics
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


def binary(name):
    """One of those beside PLAYBOOK_BIN."""
    playbook = Path(os.environ["PLAYBOOK_BIN"]).resolve()
    path = playbook if name == "playbook" else playbook.parent / name
    return path if path.exists() else sys.exit(f"error: {path} is missing; unset PLAYBOOK_BIN to have it built")


def environment(home, variables=None):
    """With none of the caller's settings."""
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "PLAYBOOK_HOME": str(home / "library"),
        "PLAYBOOK_STARTERS": "0",
        "DO_NOT_TRACK": "1",
        **(variables or {}),
    }


def hub_variables():
    """The caller's own cache of models, and whatever it takes to reach the hub."""
    kept = {k: v for k, v in os.environ.items() if k.startswith(("HF_", "SSL_")) or k.upper().endswith("_PROXY")}
    return {"XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache")), **kept}


def run(command, home, allowed=(0,), variables=None):
    """Runs in `home`. Memory is the peak resident size."""
    home.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=home, env=environment(home, variables), stdin=subprocess.DEVNULL, stdout=output, stderr=errors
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
    return run([binary("playbook"), *arguments], home, allowed, variables)


def playbook_json(home, *arguments, allowed=(0,)):
    return json.loads(playbook(home, "--json", *arguments, allowed=allowed).output)


def p95(times):
    return sorted(times)[math.ceil(0.95 * len(times)) - 1]


def report_times(name, times):
    print(f"{name:44}median {statistics.median(times):5.0f} ms   p95 {p95(times):5.0f} ms   of {len(times)}", flush=True)


def finish(targets):
    """Prints each (text, met) and exits 1 unless all are met."""
    for text, met in targets:
        print(f"{'ok    ' if met else 'MISSED'}  {text}")
    sys.exit(0 if all(met for _, met in targets) else 1)
