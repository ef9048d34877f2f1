/** The views while they are empty, loading or have failed. Look at the pictures after a change. */
import { send } from "./harness/chat.ts";
import { windowTest } from "./harness/index.ts";
import { inEveryLook } from "./harness/looks.ts";
import type { Page } from "./harness/page.ts";

const FAULT = "The library could not be read: disk I/O error";
const SETTINGS = [
  "search_status",
  "limits",
  "list_grants",
  "list_granted_folders",
  "list_mcp_servers",
  "list_mirrors",
];

/** From now on these commands fail, or never answer. The others reach the app as before. */
async function disturb(page: Page, how: "fail" | "hang", ...commands: string[]): Promise<void> {
  const script = `
    const [how, commands, message] = arguments;
    const real = window.fetch;
    const headers = { "Content-Type": "application/json", "Tauri-Response": "error" };
    window.fetch = async (url, options) => {
      if (!commands.includes(String(url).split("/").at(-1))) return real(url, options);
      if (how === "hang") await new Promise(() => {});
      return new Response(JSON.stringify({ code: "storage", message }), { headers });
    };`;
  await page.browser.executeScript(script, [how, commands, FAULT]);
}

async function reload(page: Page): Promise<void> {
  await page.browser.refresh();
  await page.see("What needs doing?");
}

windowTest("each view says that it is empty, is loading or has failed", {}, async (app) => {
  await inEveryLook(app, "states", async (look) => {
    const { page } = app;
    await page.browser.keys(["Control", "f"]);
    await page.see("No conversations yet");
    await look("empty-chat");
    for (const [view, empty] of [
      ["Playbooks", "No playbooks yet"],
      ["Runs", "No runs yet"],
    ] as const) {
      await page.click(view);
      await page.see(empty);
      await look(`empty-${view.toLowerCase()}`);
    }

    for (const how of ["hang", "fail"] as const) {
      await reload(page);
      await disturb(page, how, "list_playbooks", ...SETTINGS);
      await page.click("Playbooks");
      await page.see(how === "hang" ? "Loading" : FAULT, ".view:not([hidden])");
      await look(`${how}-playbooks`);
      await page.click("Settings");
      await page.click("Search");
      if (how === "fail") await page.see(FAULT, ".view:not([hidden])");
      await look(`${how}-settings`);
    }
  });
});

windowTest("each tab of a playbook says the same, and so does a conversation", {}, async (app) => {
  await app.addPlaybook("brew-tea", "Brews tea.", "Steep it.");
  const tabs = ["Test", "Usage", "History"];
  await inEveryLook(app, "states", async (look) => {
    const { page, model } = app;
    const openPlaybook = async () => {
      await page.click("Playbooks");
      await page.click("brew-tea");
    };
    model.script({ status: 401, message: "Incorrect API key" });
    await send(page, "Hello");
    await page.see("Incorrect API key");
    await look("fail-turn");

    await openPlaybook();
    for (const tab of ["Files", "Steps", "Test", "Usage"]) {
      await page.click(tab);
      await look(`empty-${tab.toLowerCase()}`);
    }

    for (const how of ["hang", "fail"] as const) {
      await reload(page);
      await disturb(page, how, "list_turns", "list_test_requests", "playbook_uses", "history");
      const seeState = () => page.see(how === "hang" ? "Loading" : FAULT, ".view:not([hidden])");
      await page.browser.keys(["Control", "f"]);
      await page.click("Hello");
      await seeState();
      await look(`${how}-conversation`);
      await openPlaybook();
      for (const tab of tabs) {
        await page.click(tab);
        await seeState();
        await look(`${how}-${tab.toLowerCase()}`);
      }
    }
  });
});
