import assert from "node:assert/strict";
import { join } from "node:path";
import { until, windowTest, type App } from "./harness/index.ts";
import { launch, seeOpen } from "./harness/library.ts";
import { TeamServer } from "./harness/team-server.ts";

const DIALOG = "[role=dialog]";
const DETAIL = "[aria-label=Playbook]";

async function office(app: App) {
  const server = await TeamServer.start(app);
  const tokens = { ops: await server.addUser("ops"), ana: await server.addUser("ana") };
  const [ops, ana] = [server.device("ops", tokens.ops), server.device("ana", tokens.ana)];
  await ops.release("tea", "Brew it.", "Steep for two minutes.");
  const become = async (who: "ops" | "ana", options?: Parameters<typeof launch>[1]) => {
    await app.kill();
    app.desktop.env.PLAYBOOK_HOME = join(app.desktop.home, who);
    server.useToken(tokens[who]);
    return launch(app, options);
  };
  return { ops, ana, become };
}

windowTest("a suggestion goes from its author to the owner, and back", {}, async (app) => {
  const { ana, become } = await office(app);
  await ana.cli("add", "ops/tea");
  let page = await become("ana", { size: [800, 600] });
  await page.click("tea");
  await seeOpen(page, "tea");
  await app.screenshot("team-added");
  await page.click("Suggest a change…");
  await page.click("Review");
  await page.see("nothing to suggest", DIALOG);
  await page.fill("Instructions", "Steep for four minutes.");
  await page.fill("A note for ops", `Two is too short. ${["AKIA", "Q3EGRJ5TXW2LM7PB"].join("")}`);
  await app.screenshot("team-suggest");
  await page.click("Review");
  await page.see("like a password or key", DIALOG);
  await page.assertAccessible();
  await app.screenshot("team-suggest-review");
  await page.click("Back");
  await page.fill("A note for ops", "Two is too short. <b>Really</b>");
  await page.click("Review");
  await page.click("Send");
  await page.see("has not been answered yet", DETAIL);

  page = await become("ops", { dark: true });
  await page.see("ana suggests a change.", DETAIL);
  await page.click("Review");
  await page.see("<b>Really</b>");
  await page.see("Steep for four minutes.");
  await page.click("Edit first");
  await page.fill("Instructions", "Steep for three minutes.");
  await page.fill("A reply to ana", "Three will do.");
  await page.assertAccessible();
  await app.screenshot("team-decide");
  await page.click("Accept and share");
  await page.see("Nothing is waiting");

  page = await become("ana");
  await page.click("Review update");
  await page.see("changes that ana suggested", DIALOG);
  await page.click("Accept update");
  await page.see("Steep for three minutes.", DETAIL);
  assert.match(await ana.cli("show", "tea"), /^---\nname: tea\ndescription: Brew it\.\n---/);
  await page.click("Inbox");
  await page.see("accepted, with some edits. The reply: Three will do.");
});

windowTest("an owner invites a co-owner, and shares again what was deleted", {}, async (app) => {
  const { ops, ana, become } = await office(app);
  let page = await become("ops");
  await seeOpen(page, "tea");
  await page.click("Shared");
  await page.click("Owners…");
  await page.fill("A colleague's name on the server", "Ana");
  await page.click("Invite as co-owner");
  await page.see("Invited", DIALOG);
  await page.assertAccessible();
  await app.screenshot("team-owners");
  await page.click("Done");

  await ops.cli("delete", "tea");
  await ops.cli("sync");
  await ops.cli("restore", "tea");
  await page.click("tea");
  await page.see("your team no longer has it", DETAIL);
  await app.screenshot("team-unshared");
  await page.click("Share again…");
  await page.click("Share");
  await until("the team to have it again", async () => (await ana.catalog()).includes("tea"));

  page = await become("ana");
  await page.click("Inbox");
  await page.see("ops invites you to be a co-owner");
  await app.screenshot("team-invitation");
  await page.click("Accept");
  await seeOpen(page, "tea");
  await page.click("Shared");
  await page.see("Stop being a co-owner");
});

windowTest("a link opens a preview, and adds nothing", {}, async (app) => {
  const { ana, become } = await office(app);
  const page = await become("ana");
  await page.click("Team (1)");
  await page.see("Steep for two minutes.");
  await page.click("Copy link");
  await page.see("Copied a link");
  const html = await (await fetch(await app.desktop.clipboard())).text();
  await page.click("Chat");

  await app.start(/href="([^"]+)"/.exec(html)?.[1] ?? "");
  await page.see("Steep for two minutes.", "[aria-label=Preview]");
  await app.screenshot("team-link");
  await app.start("playbooks://shared/another-server/tea");
  await page.see("another team's server");
  assert.equal((await ana.cli("list", "--json")).trim(), "[]");
});
