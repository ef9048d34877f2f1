"""A first sync of a large library against its import, and a sync with nothing new against the library's size."""

import json
import statistics
import sys
import tempfile
from pathlib import Path

from harness import finish, playbook, playbook_json
from libraries import expect, records, write_packs

SIZES = (20, 2000)
IDLE_RUNS = 15
MOST_TIMES_IMPORT = 5
MOST_IDLE_GROWTH = 1.5

with tempfile.TemporaryDirectory() as folder:
    scratch, idle, targets = Path(folder), {}, []
    playbooks = list(records(Path(sys.argv[1]).resolve(), scratch))
    for size in SIZES:
        first, second, carrier = (scratch / f"{name}-{size}" for name in ("first", "second", "carrier"))
        carrier.mkdir()
        write_packs(first, playbooks, size)
        imported = playbook(first, "import", "packs").seconds
        start = playbook(first, "--json", "devices", "start", "--folder", carrier)
        words = {"PLAYBOOK_SYNC_WORDS": json.loads(start.output)["recovery"]}
        joined = playbook(second, "devices", "join", "--folder", carrier, variables=words).seconds
        expect("playbooks on the second device", len(playbook_json(second, "list")), size)
        for home in (first, second, first):
            playbook(home, "sync", variables=words)
        idle[size] = statistics.median(playbook(first, "sync", variables=words).seconds for _ in range(IDLE_RUNS))
    for what, seconds in (("sending", start.seconds), ("joining", joined)):
        text = f"{what} {size:,} playbooks takes {seconds:.1f} s, {seconds / imported:.1f} times their import"
        targets.append((text, seconds <= MOST_TIMES_IMPORT * imported))
    small, large = (idle[size] for size in SIZES)
    text = f"a sync with nothing new takes {small * 1000:.0f} ms with {SIZES[0]} playbooks, and {large * 1000:.0f} ms with {size:,}"
    finish([*targets, (text, large <= MOST_IDLE_GROWTH * small)])
