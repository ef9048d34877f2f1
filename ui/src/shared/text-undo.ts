/**
 * Undo and redo in plain text fields. WebKitGTK binds no key to its own history, and that is one
 * for the whole page: an undo too many would change another field.
 */
import { isShortcut } from "./keys";

type Field = HTMLInputElement | HTMLTextAreaElement;

interface State {
  value: string;
  start: number | null;
  end: number | null;
}

const MOST_STEPS = 200;
/** Such edits, one after another, are undone together. */
const RUNS = /^(insertText|deleteContent|\w*Composition)/;

class History {
  readonly undo: State[] = [];
  readonly redo: State[] = [];
  /** How the last edit left the field, and what kind it was. */
  last: State;
  kind = "";

  constructor(field: Field) {
    this.last = stateOf(field);
  }
}

const histories = new WeakMap<Field, History>();

function stateOf({ value, selectionStart: start, selectionEnd: end }: Field): State {
  return { value, start, end };
}

function fieldOf({ target }: Event): Field | null {
  const isField = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
  return isField && target.selectionStart !== null && !target.readOnly ? target : null;
}

/** Text that the app has put there may be another playbook's, so the history starts again. */
function historyOf(field: Field): History {
  const known = histories.get(field);
  if (known?.last.value === field.value) return known;
  const history = new History(field);
  histories.set(field, history);
  return history;
}

function beforeEdit(event: InputEvent): void {
  const field = fieldOf(event);
  if (!field) return;
  const history = historyOf(field);
  const now = stateOf(field);
  const kind = RUNS.exec(event.inputType)?.[0].replace(/\w*Composition/, "composition") ?? "";
  const hasMoved = now.start !== now.end || now.end !== history.last.end;
  const goesOn = kind === history.kind && (kind === "composition" || (kind !== "" && !hasMoved));
  if (!goesOn || event.data === " ") history.undo.push(now);
  history.undo.splice(0, history.undo.length - MOST_STEPS);
  history.redo.length = 0;
  history.kind = kind;
}

function afterEdit(event: Event): void {
  const field = fieldOf(event);
  const history = field && histories.get(field);
  if (field && history) history.last = stateOf(field);
}

function onkeydown(event: KeyboardEvent): void {
  const field = fieldOf(event);
  const redoes = isShortcut(event, "Mod+Shift+Z") || isShortcut(event, "Mod+Y");
  if (!field || event.defaultPrevented || !(redoes || isShortcut(event, "Mod+Z"))) return;
  event.preventDefault();
  const history = historyOf(field);
  const [from, to] = redoes ? [history.redo, history.undo] : [history.undo, history.redo];
  const state = from.pop();
  if (!state) return;
  to.push(stateOf(field));
  history.kind = "";
  field.value = state.value;
  field.setSelectionRange(state.start, state.end);
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

export function offerTextUndo(): void {
  window.addEventListener("beforeinput", beforeEdit, true);
  window.addEventListener("input", afterEdit, true);
  window.addEventListener("keydown", onkeydown);
}
