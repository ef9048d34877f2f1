import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { remote } from "webdriverio";
import type { Desktop } from "./desktop.ts";
import type { ModelServer } from "./model-server.ts";
import { Page } from "./page.ts";
import { freePort, until, type Daemon } from "./process.ts";

const ROOT = resolve(import.meta.dirname, "../../..");
const BINARIES =
  process.env.PLAYBOOK_TEST_BINARIES ??
  resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug");

/** Where screenshots go unless they are given an absolute path. */
const SCREENSHOTS = resolve(BINARIES, "../screenshots");

export interface LaunchOptions {
  dark?: boolean;
  /** The page's size; 1200 by 800 by default. */
  size?: [width: number, height: number];
}

/** The real desktop binary and the real command line, on one library. */
export class App {
  private open: { driver: Daemon; page: Page } | undefined;

  constructor(
    readonly desktop: Desktop,
    readonly model: ModelServer,
  ) {}

  /** The open window's page. A restart gives a new one. */
  get page(): Page {
    if (!this.open) throw new Error("The window is not open");
    return this.open.page;
  }

  async launch({ dark = false, size = [1200, 800] }: LaunchOptions = {}): Promise<void> {
    const port = await freePort();
    const driver = await this.desktop.start("WebKitWebDriver", [`--port=${port}`], {
      TAURI_WEBVIEW_AUTOMATION: "true",
      GTK_THEME: dark ? "Adwaita:dark" : "Adwaita",
    });
    await until("the driver", async () => (await fetch(`http://127.0.0.1:${port}/status`)).ok);
    const capabilities = {
      "wdio:enforceWebDriverClassic": true,
      "webkitgtk:browserOptions": { binary: binary("playbook-desktop"), args: [] },
    };
    const browser = await remote({
      hostname: "127.0.0.1",
      port,
      capabilities,
      logLevel: "silent",
      connectionRetryCount: 0,
    });
    this.open = { driver, page: new Page(browser) };
    await this.page.turnTo("Playbooks");
    await this.page.find("button");
    await this.resize(...size);
  }

  /** Starts the desktop binary as a user would, with no driver attached. */
  start(...args: string[]): Promise<Daemon> {
    return this.desktop.start(binary("playbook-desktop"), args);
  }

  /** Ends the app as a crash would, with no chance to save anything. */
  async kill(): Promise<void> {
    await this.open?.driver.stop("SIGKILL");
    this.open = undefined;
  }

  async restart(options?: LaunchOptions): Promise<void> {
    await this.kill();
    await this.launch(options);
  }

  /** Runs `playbook`, and returns its output. Rejects if it fails. */
  cli(...args: string[]): Promise<string> {
    return this.desktop.run(binary("playbook"), ...args);
  }

  /** Writes a file under the home folder, and returns its path. */
  async writeFile(name: string, content: string | Uint8Array): Promise<string> {
    const path = join(this.desktop.home, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content);
    return path;
  }

  /** Adds a playbook through the command line. */
  async addPlaybook(name: string, description: string, body: string): Promise<void> {
    const text = `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n---\n\n${body}\n`;
    await this.cli("new", name, "--file", await this.writeFile(`${name}.md`, text));
  }

  /** The window's X id, for xdotool. */
  windowId(): Promise<string> {
    const search = ["search", "--onlyvisible", "--name", "^Playbooks$"];
    return until("the window", async () => (await this.desktop.run("xdotool", ...search)).trim());
  }

  async resize(width: number, height: number): Promise<void> {
    const id = await this.windowId();
    await this.desktop.run(
      "xdotool",
      "windowmove",
      id,
      "0",
      "0",
      "windowsize",
      id,
      `${width}`,
      `${height}`,
    );
    await until("the new size", () =>
      this.page.browser.execute((w, h) => innerWidth === w && innerHeight === h, width, height),
    );
  }

  /** Saves a picture of the page, and returns its path. */
  async screenshot(name: string): Promise<string> {
    const path = resolve(SCREENSHOTS, `${name}.png`);
    await mkdir(dirname(path), { recursive: true });
    await this.page.settle();
    // Without compositing, WebKit takes the picture at the next paint, which a still page never has.
    await this.page.browser.execute(`
      const dot = document.body.appendChild(document.createElement("div"));
      dot.id = "keeps-painting";
      dot.style.cssText = "position: fixed; top: 0; left: 0; width: 1px; height: 1px";
      dot.animate({ backgroundColor: ["#0000", "#0004"] }, { duration: 200, iterations: Infinity });`);
    await this.page.browser.saveScreenshot(path);
    await this.page.browser.execute(`document.getElementById("keeps-painting").remove();`);
    return path;
  }

  /** What a failed test leaves behind to explain itself. */
  async evidence(name: string): Promise<string> {
    if (!this.open) return "The window was not open.";
    const picture = await this.screenshot(`failed-${name.replaceAll(/\W+/g, "-")}`);
    return `Screenshot: ${picture}\n${this.open.driver.log}`;
  }
}

export function binary(name: string): string {
  const path = join(BINARIES, name);
  if (!existsSync(path))
    throw new Error(`${path} is missing: run cargo build --workspace --all-targets`);
  return path;
}
