import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Desktop } from "./desktop.ts";
import { PYTHON, until, type Daemon } from "./process.ts";

/** A real second app, with a text field. */
export class Notepad {
  text = "";
  readonly keys: string[] = [];

  private constructor(
    private readonly desktop: Desktop,
    private readonly title: string,
    readonly daemon: Daemon,
  ) {
    if (!daemon.child.stdout) throw new Error("The notepad has no output");
    createInterface(daemon.child.stdout).on("line", (line) => {
      const { text, key } = JSON.parse(line) as { text?: string; key?: string };
      this.text = text ?? this.text;
      if (key) this.keys.push(key);
    });
  }

  /** Opens it, with the focus. */
  static async start(desktop: Desktop, title: string): Promise<Notepad> {
    const daemon = await desktop.start(PYTHON, [join(import.meta.dirname, "notepad.py"), title]);
    const notepad = new Notepad(desktop, title, daemon);
    await notepad.focus();
    return notepad;
  }

  async focus(): Promise<void> {
    await until(`"${this.title}" to have the focus`, async () => {
      await this.desktop.run("wmctrl", "-F", "-a", this.title);
      const focused = await this.desktop.run("xdotool", "getwindowfocus", "getwindowname");
      return focused.trim() === this.title;
    });
  }

  async see(text: string): Promise<void> {
    await until(`"${text}" in ${this.title}`, () => this.text === text);
  }
}
