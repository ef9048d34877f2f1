"""Imports a folder of real packs, and checks both kinds of export against the files and the validator."""

import collections
import os
import subprocess
import sys
import tempfile
import unicodedata
import zipfile
from pathlib import Path

from harness import finish, playbook, playbook_json

# What `agentskills validate DIR` calls, without starting Python again for each of thousands of packs.
from skills_ref import validate

CLUTTER = {"__MACOSX", ".DS_Store", "Thumbs.db", ".git", "node_modules", ".venv", "__pycache__"}


def packs_on_disk(root):
    """Each pack's files as (path on disk) by (path in the pack), found without the importer's help."""
    packs = {}
    for folder, folders, names in os.walk(root):
        folder = Path(folder)
        folders[:] = [name for name in folders if name not in CLUTTER]
        if any(name.lower() == "skill.md" for name in names):
            packs[folder] = {}
        owner = next((above for above in [folder, *folder.parents] if above in packs), None)
        for name in set(names) - CLUTTER if owner else []:
            path = unicodedata.normalize("NFC", (folder / name).relative_to(owner).as_posix())
            packs[owner]["SKILL.md" if path.lower() == "skill.md" else path] = folder / name
    return packs


def differing(packs, names, export):
    """The packs whose paths, bytes or executable bits are not those in the zip, apart from the files they refer to."""
    with zipfile.ZipFile(export) as archive:
        entries = collections.defaultdict(dict)
        for entry in archive.infolist():
            name, path = entry.filename.split("/", 1)
            entries[name][path] = entry
        for folder, files in packs.items():
            came = {path: (file.read_bytes(), file.stat().st_mode & 0o100) for path, file in files.items()}
            exported = [item for item in entries[names.get(folder)].items() if not item[0].startswith(".outside/")]
            if came != {path: (archive.read(entry), entry.external_attr >> 16 & 0o100) for path, entry in exported}:
                yield folder


def main():
    source = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory(prefix="playbooks-bench-") as folder:
        work = Path(folder).resolve()
        if (source / "skills.tar.gz").exists():
            (work / "corpus").mkdir()
            subprocess.run(["tar", "-xzf", source / "skills.tar.gz", "-C", work / "corpus"], check=True)
            source = work / "corpus"
        packs = packs_on_disk(source)

        items = playbook_json(work, "import", source, allowed=(0, 1))["items"]
        again = playbook_json(work, "import", source, allowed=(0, 1))["items"]
        names = {Path(item["source"]): item["name"] for item in items if item["status"] in ("imported", "unchanged")}
        for name, *options in [["plain.zip"], ["twice.zip"], ["portable.zip", "--portable"]]:
            playbook(work, "export", "-o", name, *options)
        with zipfile.ZipFile(work / "portable.zip") as archive:
            archive.extractall(work / "portable")
        portable = sorted((work / "portable").iterdir())

        missing = [folder for folder in packs if folder not in names]
        changed = list(differing(packs, names, work / "plain.zip"))
        refused = [f"{pack.name}: {errors}" for pack in portable if (errors := validate(pack))]
        for kind, faults in [("not imported", missing), ("changed", changed), ("refused", refused)]:
            for fault in faults[:20]:
                print(f"{kind}: {fault}", file=sys.stderr)

        statuses = collections.Counter(item["status"] for item in items)
        found_again = sum(item["status"] == "unchanged" for item in again)
        print(f"{len(packs)} packs, of which the validator accepts {sum(not validate(pack) for pack in packs)} as they are")
        finish(
            [
                (f"{statuses['imported']} imported, {statuses['unchanged']} exact repeats, {len(missing)} missing", not missing),
                (f"{found_again} of {len(again)} are unchanged when imported again", found_again == len(again)),
                (f"{len(packs) - len(changed)} of {len(packs)} export byte for byte", not changed),
                ("two exports are the same zip", (work / "plain.zip").read_bytes() == (work / "twice.zip").read_bytes()),
                (
                    f"{len(portable) - len(refused)} of {len(portable)} portable packs pass the validator",
                    not refused and len(portable) == statuses["imported"],
                ),
            ]
        )


if __name__ == "__main__":
    main()
