"""A real playbook-server, a small client for it, and a catalog to fill it with."""

import asyncio
import base64
import hashlib
import json
import os
import random
import re
import string
import subprocess
import sys
import time
from pathlib import Path


class Server:
    def __init__(self, binary, database, log, *options):
        """Returns when it listens."""
        started = time.perf_counter()
        command = [binary, "serve", "--database", database, "--listen", "127.0.0.1:0", *options]
        with log.open("w") as errors:
            self.process = subprocess.Popen(command, env={}, stdin=subprocess.DEVNULL, stderr=errors)
        while not (found := re.search(r'"address":"127.0.0.1:(\d+)"', log.read_text())):
            if self.process.poll() is not None:
                sys.exit(f"error: the server did not start:\n{log.read_text()}")
            time.sleep(0.01)
        self.port, self.start_seconds = int(found[1]), time.perf_counter() - started

    def peak_megabytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()


def tokens(binary, database, handles):
    """A token for each handle. Users that exist already get another."""

    def admin(*arguments):
        command = [binary, *arguments, "--database", database]
        return subprocess.run(command, env={}, capture_output=True, text=True, check=True).stdout.strip()

    known = {user["handle"] for user in json.loads(admin("user", "list", "--json"))}
    return [admin("token", "issue", name) if name in known else admin("user", "add", name) for name in handles]


class Client:
    """One user on one kept connection. Any reply but 200 ends the benchmark."""

    def __init__(self, port, token):
        self.port, self.token, self.streams, self.turn = port, token, None, asyncio.Lock()
        self.reply_bytes = 0

    async def call(self, method, path, body=None):
        """Returns the reply's body, unparsed."""
        body = b"" if body is None else json.dumps(body).encode()
        head = f"{method} /api/v1{path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {self.token}\r\n"
        async with self.turn:
            self.streams = self.streams or await asyncio.open_connection("127.0.0.1", self.port, limit=1 << 20)
            reader, writer = self.streams
            writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
            head = await reader.readuntil(b"\r\n\r\n")
            reply = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        if not head.startswith(b"HTTP/1.1 200"):
            sys.exit(f"error: {method} {path} got {head.splitlines()[0].decode()}: {reply.decode()}")
        self.reply_bytes = len(head) + len(reply)
        return reply

    async def json(self, method, path, body=None):
        return json.loads(await self.call(method, path, body))

    async def publish(self, playbook, parent, release, name, description, body):
        text = f"---\nname: {name}\ndescription: {json.dumps(description, ensure_ascii=False)}\n---\n\n{body}".encode()
        digest = "v1-" + hashlib.sha256(b"SKILL.md\0\0" + hashlib.sha256(text).digest()).hexdigest()
        file = {"path": "SKILL.md", "executable": False, "content": base64.b64encode(text).decode()}
        content = {"kind": "published", "name": name, "digest": digest, "files": [file]}
        await self.call("POST", f"/playbooks/{playbook}/releases", {"parent": parent, "id": release, "content": content})

    async def state_digest(self):
        """As the protocol's State::digest, for a user with nothing taken down or removed."""
        state = (await self.json("POST", "/sync", {}))["state"]
        lines = [f"own {own['playbook']} {own['release']}" for own in state["own"]]
        for added in state["added"]:
            lines.append(f"added {added['playbook']} {added['count']} {added['head']['release']} {added['head']['owner']} false")
        return hashlib.sha256("\n".join(sorted(lines)).encode()).hexdigest(), len(state["added"])

    def close(self):
        if self.streams:
            self.streams[1].close()
        self.streams = None


class Catalog:
    """`count` playbooks, made by repeating real ones. Each gains two made-up words, so that the
    vocabulary grows with the catalog as a real one's does."""

    def __init__(self, records, count):
        self.records, self.count = records, count

    def id(self, number):
        return hashlib.sha256(str(number).encode()).hexdigest()[:32]

    def playbook(self, number):
        """Its name, description and body."""
        record, dice = self.records[number % len(self.records)], random.Random(number)
        first, second = ("".join(dice.choices(string.ascii_lowercase, k=8)) for _ in range(2))
        stem = "-".join(words(record["name"]))[:54].strip("-") or "playbook"
        return f"{stem}-{first}", f"{record['description']} {second}", record["body"]


def words(text):
    return [word for word in re.findall(r"[^\W_]+", text.lower()) if word.isascii()]


def release_id():
    return os.urandom(16).hex()
