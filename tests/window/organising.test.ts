import assert from "node:assert/strict";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { waitForComposer } from "./harness/chat.ts";
import { choose } from "./harness/files.ts";
import { serveGit } from "./harness/git-server.ts";
import { until, windowTest, type App } from "./harness/index.ts";
import { append, launch, save, seeList, skill } from "./harness/library.ts";
import type { Page } from "./harness/page.ts";
import { PYTHON } from "./harness/process.ts";
import { TeamServer } from "./harness/team-server.ts";

const DIALOG = "[role=dialog]";
const ROW = "[aria-label=Playbooks] [role=option]";
const ATTENTION = "[role=group][aria-label='Needs attention']";

async function eventually<T>(what: string, read: () => Promise<T>, expected: T): Promise<void> {
  await until(`${what} to be ${JSON.stringify(expected)}`, async () =>
    isDeepStrictEqual(await read(), expected),
  );
}

/** Chooses from the menu of orders or of filters. */
async function pick(page: Page, menu: string, choice: string): Promise<void> {
  await page.click(menu);
  await page.see(choice, "[role=menu]");
  const index = (await page.texts("[role=menu] [aria-checked]")).indexOf(choice);
  const items = await page.browser.$$("[role=menu] [aria-checked]").getElements();
  await page.press(items[index] ?? assert.fail(choice));
  await page.seeNo(choice, "[role=menu]");
}

function seeFocus(page: Page, label: string): Promise<void> {
  const read = () =>
    page.browser.execute(() => {
      const focused = document.activeElement;
      return focused?.getAttribute("aria-label") ?? focused?.textContent.trim();
    });
  return eventually("the focus", read, label);
}

/** Waits until the saved playbooks that pass `test` are these. */
function seeSaved(app: App, test: (it: Listed) => boolean, names: string[]): Promise<void> {
  const read = async () => {
    const all = JSON.parse(await app.cli("list", "--json")) as Listed[];
    return all.filter(test).map(({ name }) => name);
  };
  return eventually("the library", read, names);
}

interface Listed {
  name: string;
  tags: string[];
  enabled: boolean;
  visibility: string;
}

/** Imports a folder with a playbook for each key. */
async function importAll(app: App, texts: Record<string, string>): Promise<void> {
  for (const [name, text] of Object.entries(texts)) {
    await app.writeFile(`incoming/${name}/SKILL.md`, text);
  }
  await app.cli("import", join(app.desktop.home, "incoming"));
}

async function use(app: App, name: string): Promise<void> {
  app.model.script({ text: "Done." });
  await app.cli("ask", `/${name}`);
}

/** Installs `jam` from a repository. Returns the function that commits a new text for it. */
async function installJam(app: App, host: string): Promise<(body: string) => Promise<void>> {
  const author = ["-c", "user.name=t", "-c", "user.email=t@example.com"];
  const git = (...args: string[]) =>
    app.desktop.run("git", "-C", "git/ops/kit", ...author, ...args);
  const commit = async (body: string) => {
    await app.writeFile("git/ops/kit/jam/SKILL.md", skill("jam", "Make jam.", body));
    await git("init", "-q");
    await git("add", "-A");
    await git("commit", "-q", "-m", "Change");
  };
  await commit("Boil fruit.");
  await app.writeFile(".gitconfig", "[credential]\nhelper = store\n");
  await app.writeFile(".git-credentials", `${host.replace("//", "//ann:sesame@")}\n`);
  await app.cli("source", "add", `${host}/ops/kit`);
  return commit;
}

windowTest("the list is sorted and filtered, and a selection changed as one", {}, async (app) => {
  await app.addPlaybook("tea", "Brew tea.", "Fill the kettle.");
  await importAll(app, {
    coffee: skill("coffee", "Grind beans.", "Then pour, as for tea."),
    empty: skill("empty", "Holds nothing.", ""),
    zeta: "---\nname: zeta\ndescription: Sum up.\nmetadata:\n  title: Daily <b>Report</b>\n---\nSum.\n",
  });
  await app.writeFile("linked/soup/SKILL.md", skill("soup", "Cook soup.", "Stir."));
  await app.cli("link", join(app.desktop.home, "linked"));
  for (const name of ["tea", "tea", "zeta"]) await use(app, name);

  let page = await launch(app);
  const byName = ["coffee", "zeta", "empty", "soup", "tea"];
  await seeList(page, byName);
  await page.see("Daily <b>Report</b>\n/zeta · Sum up.", ROW);
  await pick(page, "Sort by: Name", "Last changed");
  await until("the newest first", async () => (await page.texts(ROW))[0]?.startsWith("soup"));
  await pick(page, "Sort by: Last changed", "Most used");
  await seeList(page, ["tea", "zeta", "coffee", "empty", "soup"]);
  await page.see("2 uses", ROW);
  await pick(page, "Sort by: Most used", "Last used");
  await seeList(page, ["zeta", "tea", "coffee", "empty", "soup"]);
  await use(app, "coffee");
  const byUse = ["coffee", "zeta", "tea", "empty", "soup"];
  await seeList(page, byUse);
  await page.fill("Search playbooks", "tea");
  await seeList(page, ["tea", "coffee"]);

  await pick(page, "Filter", "Imported");
  await seeList(page, ["coffee"]);
  await page.click("Clear the search");
  await pick(page, "Filter", "From a linked folder");
  await seeList(page, ["coffee", "zeta", "empty", "soup"]);
  await pick(page, "Filter", "Has problems");
  await seeList(page, ["empty"]);
  await page.see("no instructions", ROW);
  await page.see("1 of 5 playbooks");
  await page.click("Remove the filter Imported");
  await page.see("No playbook fits these filters");
  await page.click("Clear filters");
  await seeList(page, byUse);

  // The open row is not ticked along with the first tick.
  await page.press(await page.find(`${ROW}:nth-child(3) .tick`));
  await page.see("1 playbook selected");
  await page.click("Tag…");
  await page.fill("Tag to add", "#");
  await page.click("Add tag");
  await page.see("cannot be a tag", DIALOG);
  await page.fill("Tag to add", "hot");
  await page.click("Add tag");
  const isHot = ({ tags }: Listed) => tags.includes("hot");
  await seeSaved(app, isHot, ["tea"]);
  await page.click("Dismiss");

  await page.browser.keys(["Control", "f"]);
  await page.browser.keys("Escape");
  await page.seeNo("selected");
  for (const key of [" ", "Home", " ", "End", " ", "Enter"]) await page.browser.keys(key);
  await page.see("3 playbooks selected");
  await seeFocus(page, "Tag…");
  await page.assertAccessible();
  await page.browser.keys("Enter");
  await page.click("Add the tag hot");
  await seeSaved(app, isHot, ["coffee", "soup", "tea"]);
  await page.click("Undo");
  await seeSaved(app, isHot, ["tea"]);
  await page.click("Tag…");
  await page.click("Remove the tag hot");
  await seeSaved(app, isHot, []);
  await page.click("Undo");

  await page.click("Switch off");
  const isOff = ({ enabled }: Listed) => !enabled;
  await seeSaved(app, isOff, ["coffee", "soup", "tea"]);
  await pick(page, "Filter", "Switched off");
  await page.click("Tagged hot: 1");
  await seeList(page, ["tea"]);
  await page.click("Any tag");
  await seeList(page, ["coffee", "tea", "soup"]);
  await page.press(await page.field("Select all"));
  await page.click("Export…");
  await choose(app, "Save the zip…", join(app.desktop.home, "some.zip"));
  await page.see("Exported 3 playbooks");
  const listing = await app.desktop.run(PYTHON, "-m", "zipfile", "--list", "some.zip");
  assert.deepEqual(listing.match(/\w+(?=\/SKILL)/g)?.sort(), ["coffee", "soup", "tea"]);
  await page.click("Switch on");
  await page.see("No playbook fits these filters");
  await page.seeNo("selected");
  await page.click("Undo");
  await seeSaved(app, isOff, ["coffee", "soup", "tea"]);

  await app.kill();
  page = await launch(app);
  await seeList(page, byUse);

  await pick(page, "Filter", "Written here");
  await seeList(page, ["tea"]);
  await page.press(await page.field("Select all"));
  await page.click("Delete");
  await page.see("0 of 4 playbooks");
  await page.click("Trash");
  await seeList(page, ["tea"]);
  await page.press(await page.field("Select all"));
  await page.see("1 playbook selected");
  await page.click("Restore");
  await seeList(page, byUse);

  await page.click("New playbook");
  await page.see("New playbook\nDraft", ROW);
  await page.see("New playbook", ".detail");
  await page.fill("Title", "Weekly Plan");
  await page.see("Weekly Plan\nDraft", ROW);
});

windowTest("a selection is reviewed, shared and taken back", {}, async (app) => {
  const server = await TeamServer.start(app);
  const ann = server.device("ann", await server.addUser("ann"));
  await ann.release("triage", "Sort an incident.", "Rate it.");
  server.useToken(await server.addUser("ops"));
  await importAll(app, {
    coffee: skill("coffee", "Grind beans.", "Pour slowly."),
    deploy: skill("deploy", "Ship a build.", `Use ${"AKIA"}Q7ZP4XK2M9WD3TRB.`),
    old: skill("old", "Known to all.", "Wait."),
    tea: skill("tea", "Brew tea.", "Steep."),
  });
  await app.cli("publish", "old");
  await app.cli("add", "ann/triage");
  const seeOnServer = (names: string[]) =>
    eventually(
      "the team's playbooks",
      async () => (await ann.catalog()).filter((name) => name !== "triage").sort(),
      names,
    );

  const page = await launch(app, { dark: true, size: [800, 600] });
  await page.press(await page.field("Select all"));
  await page.click("Share with your team…");
  await page.see(`Everyone on ${server.host} can read`, DIALOG);
  await page.seeAll(["coffee", "tea"], "[aria-label='Will be shared'] b");
  const [deploy, old, triage] = await page.texts("[aria-label='Left out'] li");
  assert.match(deploy ?? "", /^deploy[^]*Line 6 of SKILL.md looks like an AWS access key/);
  assert.deepEqual([old, triage], ["old It is shared already.", "triage It belongs to ann."]);
  await page.click("coffee");
  await page.see("Pour slowly.", DIALOG);
  await page.assertAccessible();
  await page.click("Share 2 playbooks");
  await page.see("Shared 2 playbooks");
  await app.cli("sync");
  await page.click("Undo");
  await seeSaved(app, ({ visibility }) => visibility === "public", ["old", "triage"]);
  await app.cli("sync");
  await seeOnServer(["old"]);

  await page.click("Share with your team…");
  await page.click("Share 2 playbooks");
  await seeOnServer(["coffee", "old", "tea"]);
  await page.click("Stop sharing");
  await page.see("Stopped sharing 3 playbooks");
  await seeSaved(app, ({ visibility }) => visibility === "public", ["triage"]);
  await page.click("Undo");
  await pick(page, "Filter", "Shared with your team");
  await seeList(page, ["coffee", "old", "tea"]);
  await page.click("Clear filters");
  await pick(page, "Filter", "From your team");
  await seeList(page, ["triage"]);

  await ann.release("triage", "Sort an incident.", "Rate it twice.");
  await app.cli("sync");
  await page.click("Needs attention");
  await page.click("Review: triage");
  await page.click("Accept update");
  await page.seeNo("Updates waiting");
  assert.match(await app.cli("render", "triage"), /twice/);
});

windowTest("each thing that needs attention leaves once it is mended", {}, async (app) => {
  const tests = [{ query: "refund this order", should_trigger: true }];
  await app.writeFile("incoming/tea/evals/trigger-eval.json", JSON.stringify(tests));
  const chores = Array.from({ length: 120 }, (_, index) => `chore-${100 + index}`);
  await importAll(app, {
    ...Object.fromEntries(chores.map((name) => [name, skill(name, `Do ${name}.`, "Do it.")])),
    bare: "---\nname: bare\n---\n\nWater the plants.\n",
    empty: skill("empty", "Holds nothing.", ""),
    invoice: skill("invoice", "Send a monthly invoice to a client.", "Add up."),
    "invoice-old": skill("invoice-old", "Send a monthly invoice to a client.", "Add up.\nFax it."),
    tea: skill("tea", "Brew tea.", "Steep."),
  });
  const [host, server] = await serveGit(join(app.desktop.home, "git"), "ann:sesame");
  const page = await launch(app);
  try {
    const commit = await installJam(app, host);
    await commit("Boil ripe fruit.");
    await page.click("Team");
    await page.click("Check for updates");
    await page.see("jam has an update");
  } finally {
    server.close();
  }

  await page.click("Active (126)");
  await pick(page, "Filter", "From a repository");
  await seeList(page, ["jam"]);
  await page.browser.keys(["Control", "Shift", "a"]);
  const groups = async () =>
    (await page.texts(`${ATTENTION} h2`)).map((text) => text.replace(/\s+/g, " "));
  await eventually("the groups", groups, [
    "Updates waiting 1",
    "Failing tests 1",
    "Problems 1",
    "No real description 1",
    "Nearly the same 1",
    "Never used 126",
  ]);
  await page.assertAccessible();

  for (const key of ["ArrowDown", "ArrowDown", "Tab"]) await page.browser.keys(key);
  await seeFocus(page, "Review: jam");
  await page.browser.keys("Enter");
  await page.see("Boil ripe fruit.", DIALOG);
  await page.click("Update");
  await page.seeNo("Updates waiting");
  await until("the focus to stay in the view", () =>
    page.browser.execute((css) => Boolean(document.activeElement?.closest(css)), ATTENTION),
  );

  await page.see("1 of 1 test failed");
  await page.click("See tests: tea");
  await seeFocus(page, "Test");
  await page.see("0 of 1 pass");
  const mended = skill("tea", "Refund this order.", "Steep.");
  await app.cli("edit", "tea", "--file", await app.writeFile("tea.md", mended));
  await page.seeNo("Failing tests");

  await page.click("Open: empty");
  await page.find(".cm-focused");
  await append(page, "Now it holds this.");
  await save(page);
  await page.seeNo("Problems", ATTENTION);

  await page.click("Describe: bare");
  await page.fill("New description", "Look after the garden.");
  await page.click("Save 1 description");
  await page.seeNo("No real description");

  await page.click("Compare: invoice");
  await page.see("Fax it.", `${DIALOG} .differs`);
  await page.assertAccessible();
  await page.click("Delete invoice-old");
  await page.seeNo("Nearly the same");
  await page.click("Undo");
  await page.click("Compare: invoice");
  await page.click("Switch off invoice-old");
  await eventually("the groups", groups, ["Never used 125"]);

  await page.click("Show 100 more of 120");
  await page.see("chore-200", ATTENTION);
  await page.fill("Search playbooks", "garden");
  await eventually("the groups", groups, ["Never used 1"]);
  await page.click("Try in chat: bare");
  await waitForComposer(page, "/bare ");
  await use(app, "bare");
  await page.click("Playbooks");
  await page.click("Show all");
  await page.click("Switch off chore-100");
  await page.see("123", `${ATTENTION} h2`);
  await page.click("Select all: Never used");
  await page.see("123 playbooks selected");
  await page.click("Switch off");
  await seeSaved(app, ({ enabled }) => enabled, ["bare"]);
  await page.click("Clear selection");
  await page.click("Needs attention");
  await page.see("Nothing needs attention");
});
