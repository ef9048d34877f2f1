import BookOpen from "@lucide/svelte/icons/book-open";
import MessageSquare from "@lucide/svelte/icons/message-square";
import Sparkles from "@lucide/svelte/icons/sparkles";
import type { Hit, Playbook } from "../../api";
import { clip, formatAgo, type Icon } from "../index";

/** One line of the finder. */
export interface Row {
  /** Keeps the highlight on the same row when the library changes under it. */
  key: string;
  /** The heading above it. A row without one stays in view at the end of the list. */
  group: string | null;
  icon: Icon;
  title: string;
  /** The characters of the title that matched, by position. */
  marks?: number[];
  detail?: string;
  shortcut?: string;
  playbook?: Playbook;
  /** What Enter does, in a word or two. */
  verb: string;
  choose: () => unknown;
}

/** More than fits on a row. Laying out the rest on every keystroke would be wasted. */
export const ROW_CHARS = 110;

export function oneLine(text: string): string {
  return clip(
    clip(text, 4 * ROW_CHARS)
      .replace(/\s+/g, " ")
      .trim(),
    ROW_CHARS,
  );
}

export function playbookRows(
  hits: Hit[],
  text: string,
  verb: string,
  choose: (playbook: Playbook) => unknown,
): Row[] {
  return hits
    .filter((hit) => hit.kind === "playbook")
    .map(({ playbook, marks, recent }) => ({
      key: playbook.id,
      group: text ? "Playbooks" : playbook.pinned ? "Pinned" : recent ? "Recent" : "Playbooks",
      icon: BookOpen,
      title: playbook.callName,
      marks,
      detail: oneLine(playbook.description),
      playbook,
      verb,
      choose: () => choose(playbook),
    }));
}

export function conversationRows(hits: Hit[], choose: (id: string) => unknown): Row[] {
  return hits
    .filter((hit) => hit.kind === "conversation")
    .map(({ conversation }) => ({
      key: conversation.id,
      group: "Conversations",
      icon: MessageSquare,
      title: oneLine(conversation.title),
      detail: formatAgo(conversation.updatedAt),
      verb: "Open",
      choose: () => choose(conversation.id),
    }));
}

/** The last row, once something is typed. */
export function askRows(text: string, choose: () => unknown): Row[] {
  const title = `Ask: ${oneLine(text)}`;
  return text ? [{ key: "ask", group: null, icon: Sparkles, title, verb: "Ask", choose }] : [];
}

/** Cuts a title after each run of matched letters. */
export function pieces(title: string, marks: number[] = []): { plain: string; matched: string }[] {
  if (marks.length === 0) return [{ plain: title, matched: "" }];
  const cut = [];
  let piece = { plain: "", matched: "" };
  for (const [position, letter] of [...title].entries()) {
    if (marks.includes(position)) {
      piece.matched += letter;
    } else if (piece.matched) {
      cut.push(piece);
      piece = { plain: letter, matched: "" };
    } else {
      piece.plain += letter;
    }
  }
  return [...cut, piece];
}
