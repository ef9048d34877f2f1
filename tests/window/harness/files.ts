/** The ways in which files reach the window from outside the page: a drop, and the file chooser. */
import { join } from "node:path";
import type { App } from "./app.ts";
import { PYTHON, until } from "./process.ts";

function xdotool(app: App, command: string): Promise<string> {
  return app.desktop.run("xdotool", ...command.split(" "));
}

/** Drags files out of another program's window, and drops them once the overlay shows. */
export function drop(app: App, ...paths: string[]): Promise<void> {
  return dropAt(app, [100, 120], ...paths);
}

/** The same, a little to the right of a point in the window. */
export async function dropAt(
  app: App,
  [x, y]: [number, number],
  ...paths: string[]
): Promise<void> {
  const script = join(import.meta.dirname, "drag-source.py");
  const source = await app.desktop.start(PYTHON, [script, ...paths]);
  const from = await until("the drag source", async () =>
    (await xdotool(app, "search --onlyvisible --name ^Drag.source$")).trim(),
  );
  const to = await app.windowId();

  await xdotool(
    app,
    `windowactivate --sync ${from} mousemove --window ${from} 100 100 mousedown 1`,
  );
  // GTK starts a drag only after some motion, and tells a target of it only with more.
  let step = 0;
  await until("the drop overlay", async () => {
    const offset = 20 * (step++ % 4);
    const place = step > 4 ? `${to} ${x + offset} ${y}` : `${from} ${100 + offset} 120`;
    await xdotool(app, `mousemove --window ${place}`);
    return (await app.page.texts("h2")).some((title) => title.startsWith("Drop to"));
  });
  await xdotool(app, "mouseup 1");
  await app.page.seeNo("Drop to", "h2");
  await source.stop();
}

export async function copyToClipboard(app: App, text: string): Promise<void> {
  const file = await app.writeFile(".copied", text);
  await app.desktop.start("xclip", ["-quiet", "-selection", "clipboard", file]);
  await until("the clipboard", async () => (await app.desktop.clipboard()) === text);
}

/** Presses a control that opens the system's file chooser, and answers that with `path`. */
export async function choose(app: App, control: string, path: string): Promise<void> {
  const main = await app.windowId();
  await copyToClipboard(app, path);
  await app.page.click(control);
  await answerChooser(app, main);
}

/** Pastes the clipboard's path in the chooser over the window `main`. Its completion garbles typing. */
export async function answerChooser(app: App, main: string): Promise<void> {
  const closed = async () => (await xdotool(app, "getactivewindow")).trim() === main;
  await until("the file chooser", async () => !(await closed()));
  // A slash opens the path field. The chooser drops keys until it is ready, so this may repeat.
  await until("the file chooser to close", async () => {
    if (await closed()) return true;
    await xdotool(app, "key slash sleep 0.5 key ctrl+a ctrl+v sleep 0.5 key Return");
    return until("the answer to be taken", closed, 5000);
  });
}
