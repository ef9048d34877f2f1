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
    return (await app.page.texts("h2")).includes("Drop to import");
  });
  await xdotool(app, "mouseup 1");
  await app.page.seeNo("Drop to import");
  await source.stop();
}

/** Presses a control that opens the system's file chooser, and answers that with `path`. */
export async function choose(app: App, control: string, path: string): Promise<void> {
  const main = await app.windowId();
  const active = async () => (await xdotool(app, "getactivewindow")).trim();
  await app.page.click(control);
  await until("the file chooser", async () => (await active()) !== main);
  await xdotool(app, "key ctrl+l ctrl+a");
  await app.desktop.run("xdotool", "type", path);
  // The chooser ignores Enter until it has listed the folder.
  await until("the file chooser to close", async () => {
    if ((await active()) === main) return true;
    await xdotool(app, "key Return sleep 0.5");
    return false;
  });
}
