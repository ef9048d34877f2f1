import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { chips, seeAnswer, send } from "./harness/chat.ts";
import { CLIENT_ID, identityProvider } from "./harness/identity-provider.ts";
import { until, windowTest } from "./harness/index.ts";
import { append, EDITOR, launch, save, seeList, seeOpen, show, skill } from "./harness/library.ts";
import { Tray } from "./harness/services.ts";
import { TeamServer } from "./harness/team-server.ts";
import { openQuick, press, type } from "./harness/windows.ts";

const DIALOG = "[role=dialog]";
const DETAIL = "[aria-label=Playbook]";
const ROW = "[role=option]";
const TAB = "[role=tab]";

windowTest("one user publishes; another finds, adds, runs and updates", {}, async (app) => {
  const server = await TeamServer.start(app);
  const [ops, support] = [await server.addUser("ops"), await server.addUser("support")];
  await app.addPlaybook("triage", "Sort an incident.", "Rate $ARGUMENTS. <img src=x>");
  await app.addPlaybook("diary", "Keep notes.", "Private thoughts.");
  await app.desktop.startKeyring();

  let page = await launch(app);
  await seeList(page, ["diary", "triage"]);
  await page.click("Team");
  await page.see("Install from a repository");
  await page.seeNo("Your team");
  await page.click("Active (2)");
  await page.click("Settings");
  await page.fill("Server address", server.url);
  await page.click("Connect");
  await page.fill("Token", "not-a-token");
  await page.click("Sign in");
  await page.see("token", "[role=alert]");
  await page.assertAccessible();
  await page.fill("Token", ops);
  await page.click("Sign in");
  await page.see("Signed in as ops");

  await page.click("Playbooks");
  await page.click("triage");
  await seeOpen(page, "triage");
  await page.click("Share with your team…");
  await page.see("Rate $ARGUMENTS.", DIALOG);
  await page.click("Share");
  await page.see(`Synced with ${server.host}`, DETAIL);

  await app.kill();
  app.desktop.env.PLAYBOOK_HOME = join(app.desktop.home, "support");
  server.useToken(support);
  await app.addPlaybook("standup", "Write a standup.", "Yesterday, today.");
  page = await launch(app);
  await page.see("Active (1)", TAB);
  await page.see("Team (1)", TAB);
  await page.fill("Search playbooks", "thoughts");
  await page.see("Team (0)", TAB);
  await page.fill("Search playbooks", "incid");
  await page.see("Active (0)", TAB);
  await page.click("Team (1)");
  await page.see("ops · ", ROW);
  assert.match((await page.texts(ROW))[0] ?? "", /ops · (just now|\d+ min ago) · no users yet/);
  await page.see("<img src=x>", "[aria-label=Preview]");
  await page.assertAccessible();
  await page.click("Files 1");
  await page.see("name: triage", EDITOR);
  await assert.rejects(app.cli("render", "triage"));
  await page.click("Add");
  await page.see("Active (1)", TAB);
  await page.see("Team (0)", TAB);

  app.model.script({ text: "Sev 2." });
  await page.click("Chat");
  await send(page, "/triage the outage");
  await seeAnswer(page, "Sev 2.");
  assert.match(app.model.prompts[0] ?? "", /Rate the outage/);

  const body = "Rate $ARGUMENTS.\n\n```sh\ncurl https://status.example.invalid/now\n```";
  const laptop = server.device("laptop", ops);
  await laptop.cli("sync");
  await assert.rejects(laptop.cli("show", "diary"));
  await laptop.release("triage", "Sort an incident.", body);
  await page.click("Playbooks");
  await page.click("Clear the search");
  await page.click("Active (2)");
  await page.click("Synced: Sync now");
  await page.see("Update", ROW);
  await page.click("triage");
  await page.click("Review update");
  await page.see("status.example.invalid", `${DIALOG} dd`);
  await page.see("curl", `${DIALOG} dd`);
  await page.assertAccessible();
  assert.doesNotMatch(await app.cli("render", "triage"), /curl/);
  await page.click("Accept update");
  await page.see("curl", EDITOR);
  assert.match(await app.cli("render", "triage"), /curl/);

  await append(page, "Mine now");
  await page.seeNo("Mine now");
  await page.click("Remove");
  await seeList(page, ["standup"]);
  await page.click("Undo");
  await seeList(page, ["standup", "triage"]);
});

windowTest(
  "an owner signs in each way, and a change is held, conflicts, is erased or is refused",
  {},
  async (app) => {
    const sso = ["--oidc-issuer", await identityProvider("writer"), "--oidc-client-id", CLIENT_ID];
    const server = await TeamServer.start(app, "--open", ...sso);
    const token = await server.addUser("ops");
    const laptop = server.device("laptop", token);
    const onLaptop = async () => {
      await laptop.cli("sync");
      return laptop.cli("render", "deploy");
    };
    await laptop.release("deploy", "Ship a build.", "Build.");
    const tray = await Tray.start(app.desktop);

    // With no keyring, and by an address that is the test's own server and yet not loopback's.
    const page = await launch(app, { dark: true });
    await page.click("Settings");
    await page.fill("Server address", server.url.replace("127.0.0.1", "0.0.0.0"));
    await page.click("Connect");
    await page.click("Connect anyway");
    await page.fill("Token", token);
    await page.click("Sign in");
    await page.see("signed out when the app closes");
    await page.click("Playbooks");
    await seeOpen(page, "deploy");
    await tray.seeItem(/^Synced$/);

    // In two parts, so that no scanner takes this file for a leak.
    await append(page, ["export KEY=AKIA", "Q7RZ3M5XW2LN8PVD"].join(""));
    await save(page);
    await page.see("Not shared yet", ROW);
    await page.click("Review");
    await page.see("SKILL.md, line 7", "[aria-label='Possible passwords']");
    await page.see("export KEY=AKIA", "[aria-label='Possible passwords']");
    await page.assertAccessible();
    assert.doesNotMatch(await onLaptop(), /AKIA/);
    await page.click("Send anyway");
    await page.see("Synced with", DETAIL);
    assert.match(await onLaptop(), /AKIA/);

    await laptop.release("deploy", "Ship a build.", "Build on the laptop.");
    await server.stop();
    await page.fill("Instructions", "Build on the desktop.");
    await save(page);
    await page.see("Waiting", ROW);
    await tray.seeItem(/^Offline/);
    await server.resume();
    await tray.click("Sync now");
    await page.see("Conflict", ROW);
    await page.click("Compare");
    await page.see("Build on the laptop.", "td:first-child");
    await page.see("Build on the desktop.", "td:last-child");
    await page.assertAccessible();
    await page.click("Keep this device's");
    await page.see("Synced with", DETAIL);
    assert.match(await onLaptop(), /desktop/);

    await page.click("Shared");
    await page.click("Erase from the server…");
    await page.click("Erase for good");
    await page.seeNo("Shared", `${DETAIL} .bar`);
    await until("the catalog to empty", async () => (await laptop.catalog()).length === 0);
    assert.match((await show(app, "deploy")).body, /desktop/);

    const linked = (body: string) =>
      app.writeFile("linked/notes/SKILL.md", skill("notes", "Keep notes.", body));
    await app.cli("link", dirname(await linked("Write.")));
    await app.cli("publish", "notes");
    await page.click("notes");
    await page.see("Synced with", DETAIL);
    await linked("Write more.");
    await page.see("Not shared yet. It was changed in a linked folder", DETAIL);

    await app.addPlaybook("triage", "Sort it here.", "Rate.");
    await laptop.release("triage", "Sort it there.", "Rate.");
    app.model.script({ call: "publish_playbook", arguments: { name: "triage" } }, { text: "Yes?" });
    await page.click("Chat");
    await send(page, "share my triage");
    await page.see("can then read and add it", ".asked");
    await page.click("Share");
    await page.click("Playbooks");
    await page.click("triage");
    await page.see('Sharing failed. You already share a playbook named "triage"', DETAIL);

    const reconnect = async () => {
      await page.click("Sign out…");
      await page.click("Sign out");
      await page.fill("Server address", server.url);
      await page.click("Connect");
    };
    const opened = (index: number) =>
      until("the browser", async () => (await app.desktop.openedUrls())[index]);
    await page.click("Settings");
    await reconnect();
    await page.click("Sign in with the browser");
    await opened(0);
    await page.assertAccessible();
    await page.click("Cancel");
    await page.click("Sign in with the browser");
    await fetch(await opened(1));
    await page.see("Signed in as writer");
    await reconnect();
    await page.click("Join anonymously");
    const guest = await until("the guest's handle", async () =>
      /Signed in as (guest-\w+)/.exec((await page.texts("body")).join()),
    );

    await page.click("Playbooks");
    await page.see("Shared elsewhere", DETAIL);
    const tokens = await server.admin("token", "list", guest[1] ?? "", "--json");
    for (const { id } of JSON.parse(tokens) as { id: number }[]) {
      await server.admin("token", "revoke", String(id));
    }
    await tray.click("Sync now");
    await page.click("Signed out: Sign in");
    await page.see("revoked");
  },
);

windowTest(
  "others' playbooks are run, copied, merged, withdrawn and read offline",
  {},
  async (app) => {
    const server = await TeamServer.start(app);
    const ops = server.device("ops", await server.addUser("ops"));
    const steps = (first: string, last: string) =>
      `${first}\n\nPour $ARGUMENTS.\n\nWait.\n\n${last}`;
    await ops.release("tea", "Brew tea.", steps("Boil.", "Serve."));
    await ops.release("toast", "Make toast.", "Brown $ARGUMENTS.");
    await ops.release("waffles", "Make waffles.", "Heat the iron.");
    server.useToken(await server.addUser("support"));
    await app.launch();
    const { page } = app;

    app.model.script({ text: "Brewed." }, { text: "Browned." }, { text: "Theirs." });
    await page.fill("Message", "/tea sencha");
    await page.control("Add and run");
    await page.assertAccessible();
    await page.click("Add and run");
    await seeAnswer(page, "Brewed.");
    await openQuick(app);
    await type(app, "/ops/toast rye");
    await page.control("Add and run");
    await press(app, "ctrl+Return");
    await page.see("Browned.", "[aria-label=Answer][aria-busy=false]");
    await press(app, "Escape");
    await page.turnTo("Playbooks");
    assert.match(app.model.prompts[0] ?? "", /Pour sencha/);
    assert.match(app.model.prompts[1] ?? "", /Brown rye/);

    await page.click("Playbooks");
    await seeOpen(page, "tea");
    await page.click("Make my own copy");
    await seeList(page, ["tea", "ops/tea", "toast"]);
    await page.see("Same name", ROW);
    await page.see("Copied from ops/tea", DETAIL);
    await append(page, "Add milk.");
    await save(page);
    await page.click("Chat");
    await send(page, "/ops/tea oolong");
    await seeAnswer(page, "Theirs.");
    assert.deepEqual(await chips(page), [["tea"], ["ops/tea"]]);
    assert.doesNotMatch(app.model.prompts[2] ?? "", /Add milk/);

    await page.click("Playbooks");
    await page.click("ops/tea");
    await page.click("Update automatically");
    await page.find(".footer [role=switch][aria-checked=true]");
    await ops.release("tea", "Brew tea.", steps("Warm the pot.", "Serve."));
    await ops.cli("unpublish", "toast");
    await ops.cli("sync");
    await page.click("Synced: Sync now");
    await page.see("Warm the pot.", EDITOR);
    await page.see("No longer shared", ROW);
    await page.assertAccessible();
    await page.click("Dismiss the notice");
    await assert.rejects(app.cli("render", "toast"));

    await page.click("tea");
    await page.click("Review and merge");
    await page.see("Warm the pot.", ".line.added");
    await page.click("Merge");
    await page.see("Warm the pot.", EDITOR);
    await page.seeNo("The original has a newer version");
    assert.match((await show(app, "tea")).body, /^Warm the pot\.[^]*Add milk\./);

    await page.click("Team (1)");
    await page.see("Heat the iron.", "[aria-label=Preview]");
    await server.stop();
    const small = await app.kill().then(() => launch(app, { size: [800, 600] }));
    await small.click("Team (1)");
    await small.see("This list may be out of date");
    await small.click("waffles");
    await small.see("Heat the iron.", "[aria-label=Preview]");
    await small.assertAccessible();
    assert.match(await app.cli("render", "ops/tea"), /Warm the pot/);
  },
);
