"""Libraries to measure on, made of other people's playbooks."""

import gzip
import itertools
import json
import shutil
import sys

from harness import playbook, playbook_json


def records(source, scratch):
    """The name, description and body of each playbook in a data set or a folder of packs."""
    data = source / "playbooks.jsonl.gz"
    if data.exists():
        with gzip.open(data, "rt", encoding="utf-8") as lines:
            yield from map(json.loads, lines)
    else:
        playbook(scratch, "import", source, allowed=(0, 1))
        for entry in playbook_json(scratch, "list"):
            yield playbook_json(scratch, "show", entry["name"])


def expect(what, found, count):
    """A time counts only if the work was done."""
    if found != count:
        sys.exit(f"error: {what} gave {found} of {count} playbooks")


def write_packs(home, playbooks, count):
    """Writes `count` packs under `packs`, going round those given. Returns the name that each is a copy of."""
    originals = {}
    for number, record in zip(range(count), itertools.cycle(playbooks)):
        name = record["name"] if number < len(playbooks) else f"{record['name'][:50].rstrip('-')}-{number}"
        originals[name] = record["name"]
        (home / "packs" / name).mkdir(parents=True)
        description = json.dumps(record["description"], ensure_ascii=False)
        text = f"---\nname: {json.dumps(name)}\ndescription: {description}\n---\n\n{record['body']}"
        (home / "packs" / name / "SKILL.md").write_bytes(text.encode())
    return originals


def fill(home, playbooks, count):
    """The same, imported."""
    originals = write_packs(home, playbooks, count)
    playbook(home, "import", "packs")
    shutil.rmtree(home / "packs")
    expect("the import", len(playbook_json(home, "list")), count)
    return originals
