/** What other chat apps and editors have taught people to expect. */
import assert from "node:assert/strict";
import { composerText, seeAnswer, send, waitForComposer } from "./harness/chat.ts";
import { until, windowTest, type App } from "./harness/index.ts";
import { ModelServer } from "./harness/model-server.ts";
import { MAIN, openQuick, press, seeFocused, type } from "./harness/windows.ts";

const REFUND =
  "---\ndescription: Refunds an order.\narguments: [customer_name, order, reason]\n---\n\nRefund <$order> to <$customer_name> for <$reason>.";

async function addRefund(app: App) {
  await app.cli("new", "Refund", "--file", await app.writeFile("refund.md", REFUND));
}

windowTest(
  "each conversation keeps the model chosen for it",
  { firstLaunch: true },
  async (app) => {
    const other = await ModelServer.start();
    try {
      await app.cli("model", "set", "openai", "--base-url", `${app.model.url}/v1`, "fast");
      await app.launch();
      let { page } = app;
      await page.click("Model: fast");
      await page.click("Add a model…");
      await page.fill("Address", `${other.url}/v1`);
      await page.fill("Model", "careful");
      await page.click("Use this model");
      await page.click("Make fast the default");
      await page.control("Make careful the default");
      await app.screenshot("habits-models");

      await page.click("Chat");
      await page.click("Model: fast");
      await page.assertAccessible();
      await app.screenshot("habits-model-menu");
      await page.click(`careful · ${new URL(other.url).host}`);
      other.script({ text: "Carefully." }, { text: "Still carefully." });
      await send(page, "think it over");
      await seeAnswer(page, "Carefully.");
      await page.click("New conversation");
      await page.control("Model: fast");

      await app.restart();
      page = app.page;
      await page.click("think it over");
      await page.control("Model: careful");
      await send(page, "and more");
      await seeAnswer(page, "Still carefully.");
      assert.deepEqual(app.model.prompts, []);
    } finally {
      await other.close();
    }
  },
);

windowTest("named arguments have a form, in chat and in the quick window", {}, async (app) => {
  await addRefund(app);
  app.model.script({ text: "Refunded." }, { text: "Typed." }, { text: "Quickly." });
  await app.launch({ size: [800, 600] });
  const { page, model } = app;
  await page.fill("Message", "/refund ");
  await page.fill("Customer name", "O'Neil & Co");
  await page.fill("Reason", "came late");
  await page.assertAccessible();
  await app.screenshot("habits-form");
  await page.browser.keys("Enter");
  await seeAnswer(page, "Refunded.");
  assert.match(model.prompts[0] ?? "", /Refund <> to <O'Neil & Co> for <came late>/);

  await send(page, "/refund Ada 17");
  await seeAnswer(page, "Typed.");
  assert.match(model.prompts[1] ?? "", /Refund <17> to <Ada>/);

  const quick = await openQuick(app);
  await type(app, "refund");
  await quick.see("Refunds an order.");
  await press(app, "Return");
  const first = await quick.field("Customer name");
  await until("the first field to have the focus", () => first.isFocused());
  await type(app, "Grace Hopper\t42");
  await app.screenshot("habits-quick-form");
  await press(app, "Return");
  await quick.see("Quickly.");
  assert.match(model.prompts[2] ?? "", /Refund <42> to <Grace Hopper>/);
});

windowTest("typing is undone and redone in plain fields", {}, async (app) => {
  await app.launch();
  const { page } = app;
  await seeFocused(app, MAIN);
  await (await page.field("Message")).click();
  await type(app, "keep this");
  await waitForComposer(page, "keep this");
  await press(app, "ctrl+a", "BackSpace");
  await waitForComposer(page, "");
  await press(app, "ctrl+z");
  await waitForComposer(page, "keep this");
  await page.control("Send");
  await press(app, "ctrl+shift+z");
  await waitForComposer(page, "");
  await press(app, "ctrl+z");

  const search = await page.field("Search conversations");
  await search.click();
  await type(app, "tea");
  await until("the search text", async () => (await search.getValue()) === "tea");
  // One undo too many must not reach into the other field.
  await press(app, "ctrl+z", "ctrl+z", "ctrl+z");
  await until("the search to be undone", async () => (await search.getValue()) === "");
  assert.equal(await composerText(page), "keep this");
  assert.ok(await search.isFocused());
});

windowTest("the theme and the zoom are the user's, in both windows", {}, async (app) => {
  const ground = () =>
    app.page.browser.execute(() => getComputedStyle(document.body).backgroundColor);
  const width = () => app.page.browser.execute(() => innerWidth);
  await app.launch({ dark: true });
  const dark = await ground();
  await app.page.click("Settings");
  await app.page.click("Appearance");
  await app.page.click("Light");
  await until("a light page", async () => (await ground()) !== dark);
  const light = await ground();

  await seeFocused(app, MAIN);
  await press(app, "ctrl+plus", "ctrl+equal");
  await app.page.see("125%", "output");
  await until("a larger page", async () => (await width()) === 960);
  await app.screenshot("habits-appearance");
  await press(app, "ctrl+0");
  await until("the normal size", async () => (await width()) === 1200);

  await app.restart({ dark: true });
  await until("the light page again", async () => (await ground()) === light);
  await app.page.click("Settings");
  await app.page.click("System");
  await until("the desktop's theme", async () => (await ground()) === dark);
  await app.page.click("Light");
  const quick = await openQuick(app);
  await quick.find("html[data-theme=light]");
});
