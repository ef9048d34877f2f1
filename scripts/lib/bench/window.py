"""The main window: its start and idle memory beside a bare Tauri app, and its frames in a long conversation."""

import argparse
import contextlib
import json
import os
import re
import sqlite3
import statistics
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from driver import driven
from harness import binary, finish, report_times
from libraries import fill, records
from screen import BARE_SETTINGS, Screen, processes_of_group, until

TITLE = "Playbooks"
# Playbooks, and how many times the bare figures are allowed for so many. There are half as many conversations.
LIMITS = {2_000: 1.25, 20_000: 1.5}
# The window's top left corner, with the rail and the first conversations.
CORNER = (300, 300)
IDLE_SECONDS = 8
LONG_TURNS, LONGEST_FRAME, MOST_GROWTH = 1_000, 50, 1.1
ANSWER = """## Held jobs

Of the **14 held jobs**, nine wait on the same lock, and five have run out of retries.

1. Release the lock on `ledger-sync`.
2. Requeue the five, oldest first.

```sh
jobs list --state held | head
```

| Queue | Held |
|---|--:|
| billing | 9 |
| export | 5 |
"""
SEND = """
const box = document.querySelector("textarea[aria-label=Message]");
if (document.querySelector("button[aria-label=Stop]") || box.value) return false;
box.value = arguments[0];
box.dispatchEvent(new Event("input", { bubbles: true }));
setTimeout(() => box.form.requestSubmit());
return true;
"""
ANSWERED = """
const last = [...document.querySelectorAll("article")].at(-1);
return !!last?.querySelector(".answer[aria-busy=false]") && last.textContent.includes(arguments[0]);
"""


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for word in re.findall(r"\S+\s*", self.server.answer):
            self.wfile.write(f"data: {json.dumps({'choices': [{'delta': {'content': word}}]})}\n\n".encode())
            time.sleep(self.server.pause)
        self.wfile.write(b'data: {"choices": [{"delta": {}, "finish_reason": "stop"}]}\n\ndata: [DONE]\n\n')

    def log_message(self, *_):
        pass


def add_conversations(home, lengths):
    """Straight into the database, since so many turns would take an hour. They are old, so their dates stand still."""
    with contextlib.closing(sqlite3.connect(home / "library/library.db")) as db, db:
        for number, length in enumerate(lengths):
            db.execute("INSERT INTO conversations VALUES (?, ?, 0, 1e12)", (f"c{number}", f"Triage the held jobs, {number}"))
            db.executemany(
                "INSERT INTO turns (id, conversation, model, status, created_at, input, answer)"
                " VALUES (?, ?, 'scripted', 'done', 1e12, ?, ?)",
                ((f"t{number}-{turn}", f"c{number}", f"What is held now? ({turn})", ANSWER) for turn in range(length)),
            )


def megabytes(group):
    """The proportional set size of a process group, in which shared pages count once."""
    sizes = (re.search(r"^Pss: +(\d+)", (folder / "smaps_rollup").read_text(), re.M) for folder, _ in processes_of_group(group))
    return sum(int(size[1]) for size in sizes) * 1024 / 1e6


def stolen_milliseconds():
    """How long a virtual machine's cores have waited for their host, since it started."""
    return int(Path("/proc/stat").read_text().split()[8]) * 1000 // os.sysconf("SC_CLK_TCK")


class Starter:
    """Times an app from its start until the screen holds the very pixels of its finished window."""

    def __init__(self, screen, command, variables):
        self.screen, self.times = screen, []
        self.start = lambda: screen.running(*command, **variables)
        with self.start() as process:
            until("the window", lambda: screen.place_of(TITLE))
            time.sleep(IDLE_SECONDS)
            self.corner = (*screen.place_of(TITLE), *CORNER)
            self.painted, self.memory = screen.pixels(*self.corner), megabytes(process.pid)
        if len(set(memoryview(self.painted).cast("I"))) < 10:
            sys.exit("error: the window is blank")
        self.wait_for_end(process)

    def wait_for_end(self, process):
        until("the app to end", lambda: not any(processes_of_group(process.pid)))
        until("the window to leave the screen", lambda: self.screen.pixels(*self.corner) != self.painted)

    def time(self):
        began = time.perf_counter()
        with self.start() as process:
            until("the window to be painted", lambda: self.screen.pixels(*self.corner) == self.painted, pause=0.01)
            self.times.append((time.perf_counter() - began) * 1000)
        self.wait_for_end(process)


def starts(screen, libraries, runs):
    bare = Starter(screen, [binary("examples/bare-window"), "--main"], BARE_SETTINGS)
    ours = {count: Starter(screen, [binary("playbook-desktop")], library) for count, library in libraries.items()}
    for _ in range(runs):
        for starter in (bare, *ours.values()):
            starter.time()
    report_times(f"start, bare Tauri app ({bare.memory:.0f} MB idle)", bare.times)
    targets = []
    for count, starter in ours.items():
        report_times(f"start, {count:,} playbooks ({starter.memory:.0f} MB idle)", starter.times)
        time_ratio = statistics.median(starter.times) / statistics.median(bare.times)
        for what, ratio in {"the start": time_ratio, "idle memory": starter.memory / bare.memory}.items():
            text = f"{count:,} playbooks: {what} is {ratio:.2f} times the bare figure (limit: {LIMITS[count]})"
            targets.append((text, ratio <= LIMITS[count]))
    return targets


def long_conversation(screen, library, server, turns):
    with driven(screen, binary("playbook-desktop"), [], library) as driver:

        def say(text):
            until("the composer", lambda: driver.run(SEND, text))
            time.sleep(len(server.answer.split()) * server.pause)
            until("the answer", lambda: driver.run(ANSWERED, text))

        def frames(what, stolen):
            gaps = driver.run("return takeFrames()")
            late = sum(gap > LONGEST_FRAME for gap in gaps)
            report_times(f"frames while {what}, {late} over {LONGEST_FRAME} ms", gaps)
            print(f"meanwhile the host kept the cores waiting for {stolen_milliseconds() - stolen} ms")
            return f"the longest frame while {what} took {max(gaps):.0f} ms (limit: {LONGEST_FRAME})", late == 0

        until("the main window", lambda: screen.place_of(TITLE) and driver.turn_to(TITLE))
        until("the list", lambda: driver.run('return !!document.querySelector("[role=option]")'))
        driver.run('document.querySelector("[role=option]").click()')
        until("the conversation", lambda: driver.run(ANSWERED, f"({LONG_TURNS - 1})"))
        time.sleep(3)
        driver.run(Path(__file__).with_name("frames.js").read_text())
        stolen = stolen_milliseconds()
        driver.run("scrollUp()")
        time.sleep(30)
        print(f"scrolled back to turn {driver.run('return stopScrolling()')} of {LONG_TURNS}")
        targets = [frames("scrolling", stolen)]

        server.answer, server.pause = ANSWER * 6, 0.01
        driver.run('document.querySelector("[aria-label=\'Go to the end\']").click()')
        time.sleep(1)
        stolen = stolen_milliseconds()
        driver.run("takeFrames()")
        for number in range(3):
            say(f"Once more, at length. [{number}]")
        targets.append(frames("streaming", stolen))

        driver.run("stopFrames()")
        server.answer, server.pause, sizes = ANSWER, 0, []
        for number in range(turns):
            say(f"And now? [{number}]")
            sizes.append(megabytes(driver.group) if number % 10 == 9 else None)
    sizes = list(filter(None, sizes))
    fifth = max(1, len(sizes) // 5)
    early, late = statistics.median(sizes[:fifth]), statistics.median(sizes[-fifth:])
    text = f"memory is {early:.0f} MB in the first fifth of {turns} turns and {late:.0f} MB in the last (limit: {MOST_GROWTH} times)"
    return [*targets, (text, late <= MOST_GROWTH * early)]


def main():
    parser = argparse.ArgumentParser(prog="scripts/bench window")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=["start", "conversation"])
    parser.add_argument("--runs", type=int, default=21, help="starts of each app")
    parser.add_argument("--turns", type=int, default=500, help="to watch memory over")
    options = parser.parse_args()

    with (
        tempfile.TemporaryDirectory(prefix="playbooks-bench-") as folder,
        Screen() as screen,
        ThreadingHTTPServer(("127.0.0.1", 0), Model) as server,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        model = {"PLAYBOOK_BASE_URL": f"http://127.0.0.1:{server.server_port}/v1", "PLAYBOOK_MODEL": "scripted"}
        work, libraries = Path(folder), {}
        playbooks = list(records(options.folder.resolve(), work / "scratch"))
        for count in [min(LIMITS)] if options.only == "conversation" else LIMITS:
            fill(work / str(count), playbooks, count)
            add_conversations(work / str(count), [3] * (count // 2 - 1) + [LONG_TURNS])
            libraries[count] = {"PLAYBOOK_HOME": str(work / str(count) / "library"), **model}
        os.sync()
        screen.boot(work / "desktop")
        print(f"{os.cpu_count()} cores", flush=True)
        targets = [] if options.only == "conversation" else starts(screen, libraries, options.runs)
        if options.only != "start":
            targets += long_conversation(screen, libraries[min(LIMITS)], server, options.turns)
        server.shutdown()
    finish(targets)


if __name__ == "__main__":
    main()
