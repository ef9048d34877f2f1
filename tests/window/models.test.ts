import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { seeAnswer, send } from "./harness/chat.ts";
import { Hub } from "./harness/hub.ts";
import { until, windowTest, type App } from "./harness/index.ts";

const KEY = "sk-window-test-0123456789";
const firstLaunch = true;

/** Fills in the welcome's form for the scripted server. */
async function enterKey({ page, model }: App) {
  await page.click("Connect");
  await page.click("Provider");
  await page.click("Other (OpenAI-compatible)");
  await page.fill("Address", `${model.url}/v1`);
  await page.fill("API key", KEY);
  await page.click("List models");
  await page.click("scripted");
}

/** Sends a message, and returns the credential that came with it. */
async function keySent({ page, model }: App) {
  model.script({ text: "Hello back." });
  await page.click("Chat");
  await send(page, "hello");
  await seeAnswer(page, "Hello back.");
  return model.requests.at(-1)?.authorization;
}

async function hasPartialWeights({ desktop }: App) {
  const cache = join(desktop.home, ".cache/huggingface");
  return desktop.run("find", cache, "-name", "*.incomplete", "-size", "+100k");
}

async function assertKeyIsNotInLibrary(app: App) {
  const library = join(app.desktop.home, "library");
  const entries = await readdir(library, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile());
  assert.notDeepEqual(files, []);
  for (const { parentPath, name } of files) {
    assert.ok(!(await readFile(join(parentPath, name))).includes(KEY), `the key is in ${name}`);
  }
}

windowTest(
  "first launch finds a running server, and asks only once",
  { firstLaunch },
  async (app) => {
    await app.launch();
    await app.page.see("LM Studio is running");
    await app.page.click("Use LM Studio");
    assert.equal(await keySent(app), undefined);

    await app.restart();
    await app.page.control("Model: scripted");
    await app.page.see("What needs doing?");
  },
);

windowTest("a key goes in the keyring, and nowhere else", { firstLaunch }, async (app) => {
  await app.desktop.startKeyring();
  await app.launch();
  await enterKey(app);
  app.model.script({ status: 401, message: "Incorrect API key" }, { text: "OK" });
  await app.page.click("Test this model");
  await app.page.see("key", "[role=alert]");
  await app.page.click("Test this model");
  await app.page.see("scripted answered in");
  assert.doesNotMatch((await app.page.texts("form")).join(), /in memory/);
  await app.page.click("Use this model");
  await app.page.field("Message");

  await app.restart();
  assert.equal(await keySent(app), `Bearer ${KEY}`);
  await assertKeyIsNotInLibrary(app);
  await app.page.click("Settings");
  const field = await app.page.field("API key");
  assert.equal(await field.getValue(), "");
  assert.equal(await field.getAttribute("placeholder"), "Saved in the system keyring");

  await app.page.click("Remove key");
  await app.page.see("The key was removed.");
  await app.restart();
  assert.equal(await keySent(app), undefined);
});

windowTest("with no keyring the app says so, and forgets the key", { firstLaunch }, async (app) => {
  await app.launch();
  await enterKey(app);
  await app.page.see("This system has no keyring. A key is held in memory only");
  await app.page.click("Use this model");
  assert.equal(await keySent(app), `Bearer ${KEY}`);
  await assertKeyIsNotInLibrary(app);

  await app.restart();
  assert.equal(await keySent(app), undefined);
});

windowTest(
  "one button fetches both models, and a download resumes",
  { firstLaunch },
  async (app) => {
    const hub = await Hub.start();
    try {
      app.desktop.env.HF_ENDPOINT = hub.url;
      hub.stalls = true;
      await app.launch();
      const { page } = app;
      await page.see("It downloads 99 MB once");
      await page.see("the full model (6.2 GB)");
      assert.equal(hub.requests.length, 0);

      await page.click("Download 2 GB");
      await page.see("downloading the full model", "[aria-label='The built-in model']");
      await until("half of the weights", () => hasPartialWeights(app));
      await page.click("Cancel");
      await page.control("Download 2 GB");
      assert.deepEqual(await page.texts("[role=alert]"), []);

      hub.stalls = false;
      await app.restart();
      await app.page.click("Download 2 GB");
      await app.page.control("SmolLM3 3B");
      assert.ok(hub.requests.some(({ path, from }) => path.includes("SmolLM3") && from > 0));
      await app.page.click("Settings");
      await app.page.see("In use", "[aria-label='SmolLM3 3B']");
      await app.page.see("In use", "[aria-label='Words and meaning, in English']");
    } finally {
      await hub.close();
    }
  },
);

windowTest("search by meaning can be declined at first launch", { firstLaunch }, async (app) => {
  const hub = await Hub.start();
  try {
    app.desktop.env.HF_ENDPOINT = hub.url;
    await app.addPlaybook("brew-tea", "Brew a pot of tea.", "Steep it for $ARGUMENTS.");
    await app.launch();
    const { page } = app;
    await page.click("Find playbooks by meaning");
    await page.control("Download 1.9 GB");
    await page.click("Continue without a model");

    await send(page, "my tea pot has a crack");
    await page.see("Is it one of these?");
    await page.assertAccessible();
    await app.screenshot("likeliest");
    await page.click("brew-tea");
    await page.see("Steep it for my tea pot has a crack");
    await page.seeNo("finds them by meaning");
    assert.equal(hub.requests.length, 0);
  } finally {
    await hub.close();
  }
});
