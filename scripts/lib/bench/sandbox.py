"""What the sandbox adds to a command."""

import statistics
import tempfile
from pathlib import Path

from harness import finish, playbook

STEPS = 50
RUNS = 5
MOST_ADDED_MS = 50

with tempfile.TemporaryDirectory() as folder:
    home = Path(folder)
    pack = home / "packs/idle"
    pack.mkdir(parents=True)
    (pack / "SKILL.md").write_text("---\ndescription: Does nothing\n---\nNothing.\n")
    steps = ", ".join(["{tool: idle}"] * STEPS)
    tools = "[{name: idle, description: Nothing., run: [/bin/true]}]"
    (pack / "playbook.yaml").write_text(f"playbook: 1\nsteps: [{steps}]\ntools: {tools}\n")
    playbook(home, "import", "packs")

    def step_ms(*flags):
        return playbook(home, "run", "idle", "--allow", "idle", *flags).seconds * 1000 / STEPS

    added = statistics.median(step_ms() - step_ms("--no-sandbox") for _ in range(RUNS))
    finish([(f"the sandbox adds {added:.0f} ms to a command", added < MOST_ADDED_MS)])
