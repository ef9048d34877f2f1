/** The views while they are empty, loading or have failed. Look at the pictures after a change. */
import { seeAnswer, send } from "./harness/chat.ts";
import { windowTest } from "./harness/index.ts";
import { inEveryLook } from "./harness/looks.ts";
import type { Page } from "./harness/page.ts";
import { addPlan } from "./harness/runs.ts";
import { TeamServer } from "./harness/team-server.ts";

const FAULT = "The library could not be read: disk I/O error";
const SETTINGS = [
  "search_status",
  "limits",
  "list_grants",
  "list_granted_folders",
  "list_mcp_servers",
  "list_mirrors",
];

/** From now on these commands fail, or never answer. The others reach the app. */
async function disturb(page: Page, how: "fail" | "hang", ...commands: string[]): Promise<void> {
  const script = `
    const [how, commands, message] = arguments;
    const real = (window.undisturbedFetch ??= window.fetch);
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
  const tabs = ["Test", "History", "Usage"];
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
    for (const tab of ["Steps", "Files", "Test", "Usage"]) {
      if (tab === "Usage") await page.click("History");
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
    await page.click("Versions");
    await page.see(FAULT, "[aria-label=Playbook]");
    await disturb(page, "fail");
    await page.click("Try again");
    await page.seeNo(FAULT, "[aria-label=Playbook]");
    await page.see("Current", "[aria-label=Playbook]");
  });
});

windowTest("so do the catalog, a run and the dialogs", {}, async (app) => {
  const server = await TeamServer.start(app);
  server.useToken(await server.addUser("ops"));
  await addPlan(app, "tidy", "playbook: 1\nsteps: [{confirm: Is it tidy?}]");
  await inEveryLook(app, "states", async (look, lookAtDialog) => {
    const { page, model } = app;

    for (const how of ["hang", "fail"] as const) {
      const or = (loading: string) => (how === "hang" ? loading : FAULT);
      await reload(page);
      await disturb(page, how, "explain_turn", "review_publish", "plan_run", "catalog");
      model.script({ text: "Hello to you." });
      await send(page, "Hello");
      await seeAnswer(page, "Hello to you.");
      await page.click("Why no playbook?");
      await lookAtDialog(`${how}-why`, or("Loading the explanation"));

      await page.click("Playbooks");
      await page.click("tidy");
      await page.click("Share with your team…");
      await lookAtDialog(`${how}-publish`, or("Checking"));
      await page.click("Run");
      await lookAtDialog(`${how}-run-start`, or("Making the plan"));

      await disturb(page, how, "show_run", "catalog", ...(how === "fail" ? ["list_runs"] : []));
      await page.click("Run");
      await page.click("Start");
      await page.see(or("Loading the run"), ".view:not([hidden])");
      await look(`${how}-run`);

      await page.browser.keys(["Control", "k"]);
      await page.fill("Find anything", "add from your team");
      await page.click("Add from your team");
      await page.see(or("Loading your team's playbooks"), ".view:not([hidden])");
      await look(`${how}-catalog`);
    }

    await reload(page);
    await disturb(page, "fail", "plan_run");
    await page.click("Playbooks");
    await page.click("tidy");
    await page.click("Run");
    await page.see(FAULT, "[role=dialog]");
    await disturb(page, "fail");
    await page.click("Try again");
    await page.see("Is it tidy?", "[role=dialog]");
  });
});

windowTest("words that stand in for a description say where they are cut", {}, async (app) => {
  const text = await app.writeFile("tea.md", "Warm the pot and steep the leaves. ".repeat(9));
  await app.cli("new", "Brew tea", "--file", text);
  await app.launch();
  await app.page.click("Playbooks");
  await app.page.find("[aria-label=Description][placeholder^='Warm the pot'][placeholder$='…']");
});
