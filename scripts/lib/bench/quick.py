"""Times the quick window of the real app: hotkey to pixels, keystroke to results, and its idle CPU."""

import argparse
import os
import random
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

from driver import driven
from harness import binary, finish, p95, report_times
from libraries import fill, records
from screen import BARE_SETTINGS, Screen, processes_of_group, until

TITLE = "Quick window"
HOTKEY = ("Control_L", "Shift_L", "space")
# The window's top left corner: it holds a drawing in both apps, and ends short of the blinking caret.
CORNER = (48, 130)
# Playbooks, and the p95 in milliseconds that is allowed for so many.
TARGETS = {2_000: 16, 20_000: 50}
ROUNDS = 2
SETTLE_SECONDS = 5


def show(screen, settle=SETTLE_SECONDS):
    """Presses the hotkey until the app, which may still be starting, has answered."""

    def probe():
        screen.press(*HOTKEY)
        time.sleep(1)
        return screen.place_of(TITLE)

    until("the hotkey to work", probe)
    time.sleep(settle)
    return screen.place_of(TITLE)


def hide(screen):
    screen.ask("wmctrl", "-F", "-c", TITLE)
    until("the window to hide", lambda: not screen.place_of(TITLE))


def hotkey_times(screen, presses):
    """Milliseconds from the hotkey until the screen holds the very pixels of the finished window."""
    # The first time, the page is painted piece by piece, which shades a few edges differently.
    show(screen, settle=1)
    hide(screen)
    corner = (*show(screen), *CORNER)
    painted = screen.pixels(*corner)
    if len(set(memoryview(painted).cast("I"))) < 10:
        sys.exit("error: the window is blank")
    times = []
    for _ in range(presses):
        hide(screen)
        until("the window to leave the screen", lambda: screen.pixels(*corner) != painted)
        # The hotkey is polled for, so a regular press would always meet the same phase.
        time.sleep(random.uniform(0.4, 0.5))
        start = time.perf_counter()
        screen.press(*HOTKEY)
        until("the window to be painted", lambda: screen.pixels(*corner) == painted, pause=0.001)
        times.append((time.perf_counter() - start) * 1000)
        time.sleep(0.2)
    hide(screen)
    return times


def ticks_of_group(group):
    """The CPU time of each process in a process group, with that of the children which it has reaped."""
    return [sum(map(int, fields[11:15])) for _, fields in processes_of_group(group)]


def idle_percent(process, seconds):
    time.sleep(SETTLE_SECONDS)
    before = ticks_of_group(process.pid)
    time.sleep(seconds)
    after = ticks_of_group(process.pid)
    if process.poll() is not None or len(after) != len(before):
        sys.exit("error: the app's processes changed while it should have been idle")
    return 100 * (sum(after) - sum(before)) / os.sysconf("SC_CLK_TCK") / seconds, len(after)


def queries(playbooks, count):
    """In turn: a name, a word of a description with two letters swapped, and the start of a request."""
    chance = random.Random(0)
    for number, record in enumerate(chance.choices(playbooks, k=count)):
        words = re.findall("[a-z]+", record["description"].lower()) or ["playbook"]
        word = max(words, key=len)
        typo = word[:2] + word[3:4] + word[2:3] + word[4:]
        yield [" ".join(re.findall("[a-z]+", record["name"]))[:16], typo, " ".join(words[:6])][number % 3]


def keystroke_times(screen, app, library, texts):
    """Types each text and rubs out a letter, with real keys. The page times itself; the driver only asks it."""
    with driven(screen, app, ["--hidden"], library) as driver:
        show(screen)
        until("the quick window", lambda: driver.turn_to(TITLE))
        run = driver.run
        run(Path(__file__).with_name("keystrokes.js").read_text())
        typed = 0
        for text in filter(None, texts):
            for key in [*(letter.replace(" ", "space") for letter in text), "BackSpace"]:
                screen.press(key)
                typed += 1
                time.sleep(0.12)
                until("a keystroke's results", lambda: run("return keystrokes.length") >= typed)
            screen.press("Control_L", "a")
            time.sleep(0.12)
        laid_out, drawn, options = zip(*run("return keystrokes"))
    if statistics.median(options) < 2:
        sys.exit("error: most keystrokes found no playbook")
    return laid_out, drawn


def main():
    parser = argparse.ArgumentParser(prog="scripts/bench quick")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--presses", type=int, default=20, help=f"of the hotkey, in each of {ROUNDS} rounds")
    parser.add_argument("--queries", type=int, default=18, help="to type, for each size of library")
    parser.add_argument("--idle", type=int, default=60, help="seconds to watch the hidden app")
    options = parser.parse_args()
    ours, bare = binary("playbook-desktop"), binary("examples/bare-window")

    with tempfile.TemporaryDirectory(prefix="playbooks-bench-") as folder, Screen() as screen:
        work = Path(folder)
        playbooks = list(records(options.folder.resolve(), work / "scratch"))
        libraries = {count: {"PLAYBOOK_HOME": str(work / str(count) / "library")} for count in TARGETS}
        for count in TARGETS:
            fill(work / str(count), [record | {"body": "The finder reads no body."} for record in playbooks], count)
        os.sync()
        screen.boot(work / "desktop")
        print(f"{len(playbooks)} distinct playbooks, {os.cpu_count()} cores", flush=True)

        bare_times, our_times = [], []
        for round_number in range(1, ROUNDS + 1):
            with screen.running(bare, **BARE_SETTINGS):
                bare_times += hotkey_times(screen, options.presses)
            with screen.running(ours, "--hidden", **libraries[min(TARGETS)]) as app:
                our_times += hotkey_times(screen, options.presses)
                if round_number == ROUNDS:
                    idle, processes = idle_percent(app, options.idle)
        report_times("hotkey to painted, bare Tauri window", bare_times)
        report_times("hotkey to painted, quick window", our_times)
        ratio = statistics.median(our_times) / statistics.median(bare_times)
        targets = [(f"the hotkey takes {ratio:.2f} times as long as with the bare window (limit: 1.5)", ratio <= 1.5)]

        for count, limit in TARGETS.items():
            laid_out, drawn = keystroke_times(screen, ours, libraries[count], queries(playbooks, options.queries))
            report_times(f"keystroke to results, {count:,} playbooks", laid_out)
            report_times("  and to the end of the next frame", drawn)
            text = f"keystroke to results has a p95 of {p95(laid_out):.0f} ms at {count:,} playbooks (limit: {limit})"
            targets.append((text, p95(laid_out) <= limit))

        finish([*targets, (f"hidden and idle, {processes} processes use {idle:.2f}% of a core (limit: 0.5)", idle < 0.5)])


if __name__ == "__main__":
    main()
