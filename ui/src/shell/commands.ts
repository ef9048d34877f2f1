import BookOpen from "@lucide/svelte/icons/book-open";
import Bot from "@lucide/svelte/icons/bot";
import CalendarClock from "@lucide/svelte/icons/calendar-clock";
import ClipboardPaste from "@lucide/svelte/icons/clipboard-paste";
import FileDown from "@lucide/svelte/icons/file-down";
import FolderDown from "@lucide/svelte/icons/folder-down";
import FolderSync from "@lucide/svelte/icons/folder-sync";
import Globe from "@lucide/svelte/icons/globe";
import Inbox from "@lucide/svelte/icons/inbox";
import Info from "@lucide/svelte/icons/info";
import Keyboard from "@lucide/svelte/icons/keyboard";
import ListChecks from "@lucide/svelte/icons/list-checks";
import MessageSquare from "@lucide/svelte/icons/message-square";
import Moon from "@lucide/svelte/icons/moon";
import Plus from "@lucide/svelte/icons/plus";
import Power from "@lucide/svelte/icons/power";
import RefreshCw from "@lucide/svelte/icons/refresh-cw";
import MonitorSmartphone from "@lucide/svelte/icons/monitor-smartphone";
import Settings from "@lucide/svelte/icons/settings";
import SquarePen from "@lucide/svelte/icons/square-pen";
import Sun from "@lucide/svelte/icons/sun";
import SunMoon from "@lucide/svelte/icons/sun-moon";
import Upload from "@lucide/svelte/icons/upload";
import ZoomIn from "@lucide/svelte/icons/zoom-in";
import ZoomOut from "@lucide/svelte/icons/zoom-out";
import { quit } from "../api";
import type { Row } from "../shared/finder/rows";
import { navigation, type Icon } from "../shared";
import { appearance } from "../shared/appearance.svelte";
import { schedules } from "../shared/schedule/schedules.svelte";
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
  ["Schedule a playbook", CalendarClock, () => (schedules.wanted = { name: null })],
  ["Go to Chat", MessageSquare, () => navigation.go("chat"), "Mod+1"],
  ["Go to Playbooks", BookOpen, () => navigation.go("library"), "Mod+2"],
  ["Go to Runs", ListChecks, () => navigation.go("runs"), "Mod+3"],
  ["Go to Inbox", Inbox, () => navigation.go("inbox"), "Mod+4"],
  ["Go to Schedules", CalendarClock, () => navigation.openInbox("schedules")],
  ["Go to Settings", Settings, () => navigation.go("settings"), "Mod+,"],
  ["Import files", FileDown, () => importer.pick("files"), "Mod+O"],
  ["Import a folder", FolderDown, () => importer.pick("folder")],
  ["Import from a URL", Globe, () => importer.ask("url")],
  ["Paste a playbook's text", ClipboardPaste, () => importer.ask("text")],
  ["Link a folder", FolderSync, () => pickFolder(linkFolder)],
  ["Give playbooks to other agents", Bot, () => navigation.openSettings("agents")],
  ["Export all playbooks", Upload, () => exporter.begin(null)],
  ["Add from your team", Globe, () => navigation.browsePublic()],
  ["Sync with your other devices", MonitorSmartphone, () => navigation.openSettings("devices")],
  ["Zoom in", ZoomIn, () => appearance.zoomBy(1), "Mod+="],
  ["Zoom out", ZoomOut, () => appearance.zoomBy(-1), "Mod+-"],
  ["Light theme", Sun, () => appearance.change({ theme: "light" })],
  ["Dark theme", Moon, () => appearance.change({ theme: "dark" })],
  ["System theme", SunMoon, () => appearance.change({ theme: "system" })],
  ["Keyboard shortcuts", Keyboard, () => (overlay.shown = "shortcuts"), "?"],
  ["About Playbooks", Info, () => navigation.openSettings("about")],
  ["Quit Playbooks", Power, quit, "Mod+Q"],
];

const SIGNED_IN: Command[] = [["Sync now", RefreshCw, () => sharing.syncNow()]];
const SIGNED_OUT: Command[] = [
  ["Connect to your team's server", Globe, () => navigation.openSettings("sharing")],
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
