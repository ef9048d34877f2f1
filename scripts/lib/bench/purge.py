"""How long a purge in a large library keeps other writers waiting."""

import random
import sqlite3
import tempfile
import threading
import time
from pathlib import Path

from harness import finish, playbook

PACKS = 2000
FILE_BYTES = 250_000
LONGEST_WAIT_MS = 500


def fill(home):
    words = ["".join(random.choices("abcdefghijklmnop", k=6)) for _ in range(8000)]
    for number in range(PACKS):
        pack = home / "packs" / f"pack-{number}"
        pack.mkdir(parents=True)
        (pack / "SKILL.md").write_text(f"---\ndescription: Pack {number}\n---\n{' '.join(random.choices(words, k=500))}\n")
        (pack / "data.bin").write_bytes(random.randbytes(FILE_BYTES))
    playbook(home, "import", "packs")
    playbook(home, "delete", "pack-7")


def write_until(done, database, waits):
    """Takes the write lock as often as someone who types has a draft kept, and more."""
    connection = sqlite3.connect(database, timeout=0, isolation_level=None)
    while not done.wait(0.05):
        start = time.perf_counter()
        while True:
            try:
                connection.execute("BEGIN IMMEDIATE")
                break
            except sqlite3.OperationalError:
                time.sleep(0.002)
        waits.append((time.perf_counter() - start) * 1000)
        connection.execute("ROLLBACK")


with tempfile.TemporaryDirectory() as folder:
    home = Path(folder)
    fill(home)
    database = home / "library/library.db"
    done, waits = threading.Event(), []
    writer = threading.Thread(target=write_until, args=(done, database, waits), daemon=True)
    writer.start()
    seconds = playbook(home, "purge", "pack-7").seconds
    done.set()
    writer.join()
    print(f"A purge in {database.stat().st_size / 1e6:.0f} MB, with a new automatic backup, took {seconds:.1f} s")
    finish([(f"the longest of {len(waits)} waits to write: {max(waits):.0f} ms", max(waits) <= LONGEST_WAIT_MS)])
