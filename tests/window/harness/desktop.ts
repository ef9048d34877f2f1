import { execFile } from "node:child_process";
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { Daemon, PATIENCE_MS, until } from "./process.ts";

/** Stands in for the user's browser, and notes what it was asked to open. */
const XDG_OPEN = '#!/bin/sh\nprintf "%s\\n" "$1" >> "$HOME/opened"\n';

/** A throwaway Linux desktop: a home folder, an X server, a window manager and a session bus. */
export class Desktop {
  readonly env: NodeJS.ProcessEnv;
  private readonly daemons: Daemon[] = [];

  constructor(readonly home: string) {
    // Built from nothing, so that the developer's library, keys and keyring are out of reach.
    this.env = {
      PATH: join(home, "bin") + delimiter + (process.env.PATH ?? ""),
      HOME: home,
      XDG_RUNTIME_DIR: join(home, "run"),
      LANG: "C.UTF-8",
      NO_AT_BRIDGE: "1",
    };
  }

  static async create(): Promise<Desktop> {
    return new Desktop(await mkdtemp(join(tmpdir(), "playbooks-window-")));
  }

  async boot(): Promise<void> {
    await mkdir(join(this.home, "run"), { mode: 0o700 });
    await mkdir(join(this.home, "bin"));
    await writeFile(join(this.home, "bin/xdg-open"), XDG_OPEN, { mode: 0o755 });
    await writeFile(join(this.home, "opened"), "");

    const screen = ["-screen", "0", "2560x1600x24", "-dpi", "96"];
    const x = await this.start("Xvfb", [
      "-displayfd",
      "1",
      "-nolisten",
      "tcp",
      "-noreset",
      ...screen,
    ]);
    this.env.DISPLAY = `:${await x.firstLine()}`;
    const config = `--config-file=${join(import.meta.dirname, "session-bus.conf")}`;
    const bus = await this.start("dbus-daemon", [config, "--nofork", "--print-address"]);
    this.env.DBUS_SESSION_BUS_ADDRESS = await bus.firstLine();
    await this.start("openbox", []);
    await until("the window manager", () => this.run("xdotool", "get_num_desktops"));
  }

  /** Starts a program that runs until the desktop is closed. */
  async start(command: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<Daemon> {
    const options = { env: { ...this.env, ...env }, cwd: this.home };
    const daemon = await Daemon.start(command, args, options);
    this.daemons.push(daemon);
    return daemon;
  }

  /** Runs a program to its end, and returns its output. Rejects if it fails. */
  async run(command: string, ...args: string[]): Promise<string> {
    const options = { env: this.env, cwd: this.home, timeout: PATIENCE_MS };
    const running = promisify(execFile)(command, args, options);
    // `playbook ask` reads piped input to its end.
    running.child.stdin?.end();
    return (await running).stdout;
  }

  /** Starts a real, unlocked GNOME Keyring. */
  async startKeyring(): Promise<void> {
    const args = ["--foreground", "--unlock", "--components=secrets"];
    const keyring = await this.start("gnome-keyring-daemon", args);
    keyring.child.stdin?.end("password");
    await until("the keyring", () =>
      this.run(
        "dbus-send",
        "--print-reply",
        "--dest=org.freedesktop.secrets",
        "/org/freedesktop/secrets/collection/login",
        "org.freedesktop.DBus.Properties.GetAll",
        "string:org.freedesktop.Secret.Collection",
      ),
    );
  }

  clipboard(format = "UTF8_STRING"): Promise<string> {
    return this.run("xclip", "-out", "-selection", "clipboard", "-target", format);
  }

  /** The addresses that were handed to the browser. */
  async openedUrls(): Promise<string[]> {
    return (await readFile(join(this.home, "opened"), "utf8")).split("\n").filter(Boolean);
  }

  async close(): Promise<void> {
    for (const daemon of this.daemons.reverse()) await daemon.stop();
    await rm(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}
