/** Other programs of a desktop, each on the test's own session bus or X server. */
import { join } from "node:path";
import { createInterface } from "node:readline";
import { isDeepStrictEqual } from "node:util";
import type { Desktop } from "./desktop.ts";
import { PYTHON, until, type Daemon } from "./process.ts";

interface Service {
  daemon: Daemon;
  /** What it has printed since it said that it is ready. */
  lines: string[];
}

async function start(desktop: Desktop, script: string, ...args: string[]): Promise<Service> {
  const daemon = await desktop.start(PYTHON, [join(import.meta.dirname, script), ...args]);
  const lines: string[] = [];
  const { stdout } = daemon.child;
  if (stdout) createInterface(stdout).on("line", (line) => lines.push(line));
  await until(`${script} to start`, () => lines.shift());
  return { daemon, lines };
}

/** Starts a notification server. The list that it returns fills with the titles that arrive. */
export async function notifications(desktop: Desktop): Promise<string[]> {
  return (await start(desktop, "notification-server.py")).lines;
}

/** Has another program take Ctrl+Shift+`key`. */
export async function holdShortcut(desktop: Desktop, key: string): Promise<void> {
  await start(desktop, "hold-shortcut.py", key);
}

/** A tray host, which reads and clicks the app's real menu over D-Bus. */
export class Tray {
  private constructor(private readonly host: Service) {}

  static async start(desktop: Desktop): Promise<Tray> {
    return new Tray(await start(desktop, "tray-host.py"));
  }

  /** Waits until the menu is exactly this. */
  async see(labels: string[]): Promise<void> {
    await until(`the tray to list [${labels.join(", ")}]`, async () =>
      isDeepStrictEqual(await this.request(""), labels),
    );
  }

  /** Waits until one of the menu's items matches. */
  async seeItem(pattern: RegExp): Promise<void> {
    await until(`${pattern} in the tray`, async () =>
      (await this.request("")).some((label) => pattern.test(label)),
    );
  }

  async click(label: string): Promise<void> {
    await until(`"${label}" in the tray`, async () => (await this.request(label)).includes(label));
  }

  private async request(line: string): Promise<string[]> {
    this.host.daemon.child.stdin?.write(`${line}\n`);
    return JSON.parse(await until("the tray host", () => this.host.lines.shift())) as string[];
  }
}
