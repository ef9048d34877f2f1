import assert from "node:assert/strict";
import { chips, composerText, seeAnswer, send, waitForComposer } from "./harness/chat.ts";
import { until, windowTest } from "./harness/index.ts";

windowTest("a turn can be stopped, regenerated, and edited", {}, async (app) => {
  await app.addPlaybook("brew-tea", "Brews tea.", "TEA-BODY: steep $ARGUMENTS.");
  await app.launch();
  const { page, model } = app;

  model.script({ text: "First, warm the pot", end: "hold" });
  await send(page, "/brew-tea sencha");
  await page.see("First, warm the pot", ".answer[aria-busy=true]");
  await page.click("Stop");
  await seeAnswer(page, "Stopped");
  await seeAnswer(page, "First, warm the pot");

  model.script({ text: "A second try." });
  await page.click("Regenerate");
  await seeAnswer(page, "A second try.");
  assert.deepEqual(await chips(page), [["brew-tea"]]);
  assert.match(model.prompts[1] ?? "", /TEA-BODY: steep sencha/);
  assert.doesNotMatch(model.prompts[1] ?? "", /warm the pot/);

  await app.cli("delete", "brew-tea");
  model.script({ text: "Without it." });
  await page.click("Regenerate");
  await seeAnswer(page, "Without it.");
  await seeAnswer(page, "is in the trash");
  assert.doesNotMatch(model.prompts[2] ?? "", /TEA-BODY/);
  await app.cli("restore", "brew-tea");

  model.script({ text: "Coffee it is." });
  await page.click("Edit");
  await page.fill("Edited message", "coffee instead");
  await page.click("Resend");
  await seeAnswer(page, "Coffee it is.");
  await page.seeAll(["coffee instead"], ".bubble");
  assert.deepEqual(await chips(page), [[]]);
  assert.doesNotMatch(model.prompts[3] ?? "", /TEA-BODY/);
});

for (const dark of [false, true]) {
  const name = `what an edit replaces can be flipped back to (${dark ? "dark" : "light"})`;
  windowTest(name, {}, async (app) => {
    await app.launch({ dark });
    const { page, model } = app;
    model.script({ text: "Green tea." }, { text: "Three minutes." }, { text: "Espresso." });
    await send(page, "which tea?");
    await seeAnswer(page, "Green tea.");
    await send(page, "how long?");
    await seeAnswer(page, "Three minutes.");
    await page.press(await page.browser.$("article:first-child [aria-label=Edit]").getElement());
    await page.fill("Edited message", "which coffee?");
    await page.click("Resend");
    await seeAnswer(page, "Espresso.");
    await page.see("2 / 2", ".versions");
    await page.seeAll(["which coffee?"], ".bubble");

    await page.click("Earlier version");
    await seeAnswer(page, "Three minutes.");
    await page.seeAll(["which tea?", "how long?"], ".bubble");
    await page.assertAccessible();
    await app.screenshot(`chat-versions-${dark ? "dark" : "light"}`);
    await page.browser.keys("Enter");
    await seeAnswer(page, "Espresso.");
  });
}

windowTest(
  "a turn goes on, and unsent text is kept, while the user looks elsewhere",
  {},
  async (app) => {
    await app.launch();
    const { page, model } = app;
    model.script({ text: "The start, ", end: "hold" });
    await send(page, "a long one");
    await page.see("The start,");
    await page.fill("Message", "not sent yet");

    await page.click("New conversation");
    await waitForComposer(page, "");
    await page.click("Settings");
    model.release("and the end.");
    await page.click("Chat");
    await page.click("a long one");
    await seeAnswer(page, "The start, and the end.");
    assert.equal(await composerText(page), "not sent yet");
  },
);

windowTest("faults are named, and what had arrived is kept", {}, async (app) => {
  await app.launch();
  app.model.script({ status: 401, message: "Incorrect API key" });
  await send(app.page, "hello");
  await seeAnswer(app.page, "The reply failed.");
  await app.page.see("key", "[role=alert]");

  app.model.script({ text: "Half of it", end: "cut" });
  await app.page.click("Try again");
  await seeAnswer(app.page, "cut short");
  await seeAnswer(app.page, "Half of it");

  app.model.script({ text: "Before the crash", end: "hold" });
  await send(app.page, "once more");
  await app.page.see("Before the crash");
  await app.restart();
  await app.page.click("hello");
  await seeAnswer(app.page, "Interrupted.");
  await app.page.seeAll(["hello", "once more"], ".bubble");
});

windowTest("conversations are searched, renamed, and deleted with undo", {}, async (app) => {
  await app.launch();
  const { page, model } = app;
  const rows = "[role=listbox]";
  model.script({ text: "Canberra." }, { text: "Forty-two." });
  await app.cli("ask", "capital of Australia");
  await app.cli("ask", "six times seven");
  await page.see("six times seven", rows);

  await page.fill("Search conversations", "canberra");
  await page.seeNo("six times seven", rows);
  await page.click("capital of Australia");
  await page.click("Clear the search");
  await page.click("Conversation actions");
  await page.click("Rename");
  await page.fill("Title", "Geography");
  await page.browser.keys("Enter");
  await page.see("Geography", rows);

  const remove = async () => {
    await page.click("Conversation actions");
    await page.click("Delete");
    await page.seeNo("Geography", rows);
  };
  await remove();
  await page.click("Undo");
  await seeAnswer(page, "Canberra.");
  await remove();
  // While Undo is still on offer.
  await app.kill();
  await app.launch();
  await app.page.see("six times seven", rows);
  assert.doesNotMatch((await app.page.texts(rows)).join(), /Geography/);
});

windowTest("Markdown from a model runs nothing and loads nothing", {}, async (app) => {
  await app.launch();
  const { page, model } = app;
  const bait = `${model.url}/bait`;
  const markdown = [
    `<script>document.title = "ran"</script>`,
    `<img src="${bait}" onerror="document.title = 'ran'">`,
    `<iframe src="${bait}"></iframe><link rel="stylesheet" href="${bait}">`,
    `![pixel](${bait}) [run me](javascript:document.title='ran') [the manual](${model.url}/manual)`,
    "```js\nconst tag = '<b>';\n```",
  ];
  model.script({ text: markdown.join("\n\n") });
  await send(page, "show me");
  await seeAnswer(page, "<script>");
  await page.see("const", ".hljs-keyword");

  await page.click("run me");
  await page.click("the manual");
  await until("the browser", async () => (await app.desktop.openedUrls()).length > 0);
  assert.deepEqual(await app.desktop.openedUrls(), [`${model.url}/manual`]);
  await page.click("Copy code");
  await page.control("Copied");
  assert.equal(await app.desktop.clipboard(), "const tag = '<b>';");
  assert.deepEqual(await page.texts(".markdown :is(img, script, iframe, link)"), []);

  // Behind the sanitiser stands the content security policy.
  const blocked = await page.browser.execute(
    (url) =>
      new Promise((resolve) => {
        addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        new Image().src = url;
      }),
    bait,
  );
  assert.equal(blocked, "img-src");
  assert.notEqual(await page.browser.getTitle(), "ran");
  assert.deepEqual(
    model.requests.map(({ path }) => path),
    ["/v1/chat/completions"],
  );
});

windowTest("the view follows a long answer, until the user scrolls up", {}, async (app) => {
  await app.launch();
  const { page, model } = app;
  const lines = (word: string) => `${word} line of the answer.\n\n`.repeat(200);
  const scroller = ".transcript .scroller";
  const position = () =>
    page.browser.execute((css) => {
      const {
        scrollTop = 0,
        scrollHeight = 0,
        clientHeight = 0,
      } = document.querySelector(css) ?? {};
      return { top: scrollTop, below: scrollHeight - clientHeight - scrollTop };
    }, scroller);

  model.script({ text: `${lines("Early")}Half way.\n\n`, end: "hold" });
  await send(page, "at length");
  await page.see("Half way.");
  await until("the view to reach the end", async () => (await position()).below < 2);

  await page.browser.execute((css) => document.querySelector(css)?.scrollTo(0, 100), scroller);
  await page.control("Go to the end");
  model.release(`${lines("Late")}The end.`);
  await seeAnswer(page, "The end.");
  await page.click("Settings");
  await page.click("Chat");
  await until("the view to keep its place", async () => (await position()).top === 100);
  await page.click("Go to the end");
  await until("the view to reach the end", async () => (await position()).below < 2);
});

windowTest(
  "a long conversation scrolls to both ends, with few turns drawn at once",
  {},
  async (app) => {
    const TURNS = 30;
    for (let turn = 0; turn < TURNS; turn++) {
      app.model.script({ text: "A line.\n\n".repeat(20) });
      await app.cli("ask", ...(turn > 0 ? ["--continue"] : []), `Turn ${turn}.`);
    }
    await app.launch();
    const { page } = app;
    await page.click("Turn 0.");
    await page.see(`Turn ${TURNS - 1}.`, "article");

    const scrollTo = (turn: number, step: number) =>
      until(`turn ${turn}`, async () => {
        await page.browser.execute(
          (by) => document.querySelector(".transcript .scroller")?.scrollBy(0, by),
          step,
        );
        const texts = await page.texts("article:not([hidden])");
        const drawn = texts.map((text) => Number(/\d+/.exec(text)?.[0]));
        return drawn.includes(turn) && drawn;
      });
    for (const drawn of [await scrollTo(0, -1200), await scrollTo(TURNS - 1, 1200)]) {
      assert.ok(drawn.length < TURNS / 2, `${drawn.length} turns are drawn`);
      assert.deepEqual(
        drawn,
        drawn.map((_, index) => (drawn[0] ?? 0) + index),
      );
    }

    await scrollTo(0, -1200);
    await page.browser.execute(() =>
      document.querySelector(".transcript .scroller")?.scrollTo(0, 0),
    );
    await page.press(await page.find("article[data-index='0'] [aria-label=Edit]"));
    await page.fill("Edited message", "Half a thought");
    await page.click("Go to the end");
    await page.see(`Turn ${TURNS - 1}.`, "article:not([hidden])");
    await scrollTo(1, -1200);
    await page.browser.execute(() =>
      document.querySelector(".transcript .scroller")?.scrollTo(0, 0),
    );
    await page.seeValue("Edited message", "Half a thought");
  },
);

windowTest("the list of conversations grows as it is scrolled", {}, async (app) => {
  for (let number = 0; number < 130; number++) {
    app.model.script({ text: "Noted." });
    await app.cli("ask", `Topic ${number}.`);
  }
  await app.launch();
  const { page } = app;
  await page.see("Topic 129.", "[role=option]");
  await until("the oldest conversation", async () => {
    await page.browser.execute(() =>
      [...document.querySelectorAll("[role=option]")].at(-1)?.scrollIntoView(),
    );
    return (await page.texts("[role=option]")).some((row) => row.startsWith("Topic 0."));
  });
  await page.click("Topic 0.");
  await page.fill("Search conversations", "129");
  await page.seeNo("Topic 0.", "[role=option]");
  await page.see("Topic 0.", "header .title");
});

windowTest(
  "a tooltip shows beside its button, for the pointer and for the keys",
  {},
  async (app) => {
    await app.launch();
    const { page } = app;
    const button = await page.control("New conversation");
    await button.moveTo();
    await page.see("New conversation", ".tooltip");
    await page.settle();
    const place = (css: string) =>
      document.querySelector(css)?.getBoundingClientRect().toJSON() as DOMRect;
    const at = await page.browser.execute(place, "[aria-label='New conversation']");
    const tip = await page.browser.execute(place, ".tooltip");
    assert.ok(
      tip.y > at.y && Math.hypot(tip.x - at.x, tip.y - at.y) < 150,
      JSON.stringify({ at, tip }),
    );
    await (await page.field("Message")).moveTo();
    await page.seeNo("New conversation", ".tooltip");

    await page.browser.keys(["Control", "f"]);
    await page.browser.keys(["Shift", "Tab"]);
    await page.see("New conversation", ".tooltip");
    await page.browser.keys("Escape");
    await page.seeNo("New conversation", ".tooltip");
  },
);
