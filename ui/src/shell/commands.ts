import BookOpen from "@lucide/svelte/icons/book-open";
import Bot from "@lucide/svelte/icons/bot";
import ClipboardPaste from "@lucide/svelte/icons/clipboard-paste";
import FileDown from "@lucide/svelte/icons/file-down";
import FolderDown from "@lucide/svelte/icons/folder-down";
import FolderSync from "@lucide/svelte/icons/folder-sync";
import Globe from "@lucide/svelte/icons/globe";
import Info from "@lucide/svelte/icons/info";
import Keyboard from "@lucide/svelte/icons/keyboard";
import ListChecks from "@lucide/svelte/icons/list-checks";
import MessageSquare from "@lucide/svelte/icons/message-square";
import Plus from "@lucide/svelte/icons/plus";
import Power from "@lucide/svelte/icons/power";
import RefreshCw from "@lucide/svelte/icons/refresh-cw";
import Settings from "@lucide/svelte/icons/settings";
import SquarePen from "@lucide/svelte/icons/square-pen";
import Upload from "@lucide/svelte/icons/upload";
import { quit } from "../api";
import type { Row } from "../shared/finder/rows";
import { navigation, type Icon } from "../shared";
import { sharing } from "../shared/team/sharing.svelte";
import { exporter } from "../shared/transfer/exporter.svelte";
import { importer } from "../shared/transfer/importer.svelte";
import { linkFolder, pickFolder } from "../shared/transfer/links";
import { overlay } from "../shared/overlay.svelte";

type Command = [title: string, icon: Icon, run: () => unknown, shortcut?: string];

const COMMANDS: Command[] = [
  ["New chat", SquarePen, () => navigation.openConversation(null)],
  ["New playbook", Plus, () => navigation.createPlaybook()],
  ["Run a playbook step by step", ListChecks, () => (overlay.shown = "run")],
  ["Go to Chat", MessageSquare, () => navigation.go("chat"), "Mod+1"],
  ["Go to Playbooks", BookOpen, () => navigation.go("library"), "Mod+2"],
  ["Go to Runs", ListChecks, () => navigation.go("runs"), "Mod+3"],
  ["Go to Settings", Settings, () => navigation.go("settings"), "Mod+,"],
  ["Import files", FileDown, () => importer.pick("files"), "Mod+O"],
  ["Import a folder", FolderDown, () => importer.pick("folder")],
  ["Import from a URL", Globe, () => importer.ask("url")],
  ["Paste a SKILL.md", ClipboardPaste, () => importer.ask("text")],
  ["Link a folder", FolderSync, () => pickFolder(linkFolder)],
  ["Give playbooks to other agents", Bot, () => navigation.openSettings("agents")],
  ["Export all playbooks", Upload, () => exporter.begin(null)],
  ["Add from public", Globe, () => navigation.browsePublic()],
  ["Keyboard shortcuts", Keyboard, () => (overlay.shown = "shortcuts"), "?"],
  ["About Playbooks", Info, () => navigation.openSettings("about")],
  ["Quit Playbooks", Power, quit, "Mod+Q"],
];

const SIGNED_IN: Command[] = [["Sync now", RefreshCw, () => sharing.syncNow()]];
const SIGNED_OUT: Command[] = [
  ["Connect to a sharing server", Globe, () => navigation.openSettings("sharing")],
];

/** The commands in which every typed word starts a word. */
export function commandRows(text: string): Row[] {
  const typed = text.toLowerCase().split(/\s+/);
  const all = [...COMMANDS, ...(sharing.signedIn ? SIGNED_IN : SIGNED_OUT)];
  return all
    .filter(([title]) => typed.every((word) => ` ${title.toLowerCase()}`.includes(` ${word}`)))
    .map(([title, icon, choose, shortcut]) => ({
      key: title,
      group: "Commands",
      icon,
      title,
      shortcut,
      verb: "Run",
      choose,
    }));
}
