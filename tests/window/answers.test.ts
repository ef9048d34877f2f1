import assert from "node:assert/strict";
import { seeAnswer, send } from "./harness/chat.ts";
import { windowTest, type App } from "./harness/index.ts";
import { launch, save, seeOpen, show, skill } from "./harness/library.ts";
import { TeamServer } from "./harness/team-server.ts";

const DIALOG = "[role=dialog]";
const GOOD = "Order: 4417\nSorry that the lamp broke. Your money is on its way.";
const SPOILT = "Sorry that the lamp broke. Your money is on its way.";
const verdict = {
  text: JSON.stringify({
    quote: "Sorry that the lamp broke.",
    reason: "It says sorry.",
    met: true,
  }),
};
const edit = (line: string) => ({
  text: JSON.stringify({ why: "It never asks for this.", edits: [{ old: "", new: line }] }),
});

async function stock(app: App, tests?: object[]): Promise<void> {
  const text = skill(
    "refund",
    "Answer a refund request.",
    "Start with Order: and its number. Apologise.",
  );
  await app.writeFile("skills/refund/SKILL.md", text);
  if (tests) await app.writeFile("skills/refund/evals/evals.json", JSON.stringify(tests));
  await app.cli("import", `${app.desktop.home}/skills`);
}

async function look(app: App, name: string): Promise<void> {
  await app.page.assertAccessible();
  await app.screenshot(name);
}

async function choose({ page }: App, label: string, option: string): Promise<void> {
  await page.click(label);
  await page.click(option);
}

windowTest("an answer becomes a test, which an edit fails and Improve mends", {}, async (app) => {
  await stock(app);
  await app.launch();
  const { page, model } = app;
  model.script({ text: GOOD });
  await send(page, "/refund the lamp in 4417 came broken");
  await seeAnswer(page, "Your money");

  await page.click("Keep as a test");
  await page.seeValue("Check 1", "Order");
  await page.seeValue("Check 2", "4417");
  model.script({ text: '{"checks": ["Apologises."]}' });
  await page.click("Have the model suggest checks");
  await page.seeValue("Check 3", "Apologises.");
  await look(app, "keep-as-test");
  await page.click("Keep and show the tests");
  await page.see("only on this device", ".answers");
  await page.see("This takes 1 answer and 1 judged check", ".answers");
  assert.deepEqual((await show(app, "refund")).files, []);
  model.script({ text: GOOD }, verdict);
  await page.click("Run the tests");
  await page.see("1 of 1 pass");

  await page.click("Write");
  await page.fill("Instructions", "Apologise.");
  await save(page);
  await page.click("Test");
  await page.see("Not run", ".answers");
  await choose(app, "Compare with", "The last version");
  await page.see("This takes 2 answers", ".answers");
  model.script({ text: SPOILT }, verdict, { text: GOOD }, verdict);
  await page.click("Run the tests");
  await page.see("The last run used");
  await page.seeAll(["Failed", "Passed"], ".outcome");
  await page.click("the lamp in 4417 came broken");
  await page.see("Judged by a model (scripted). It says sorry.");
  await look(app, "answers-side-by-side");

  await page.click("Improve…");
  model.script(
    { text: SPOILT },
    verdict,
    edit("Start with Order: and its number."),
    { text: GOOD },
    verdict,
  );
  await page.click("Start");
  await page.see("This edit does better.", DIALOG);
  await page.seeAll(["1 of 3", "3 of 3"], `${DIALOG} tbody td:not(.diff *)`);
  await look(app, "improve");
  await page.click("Use this edit");
  await page.see("1 of 1 pass");
  assert.equal((await show(app, "refund")).body.trim(), "Apologise.");
  await save(page);
  assert.match((await show(app, "refund")).body, /Apologise\.\s+Start with Order/);

  await page.click("History");
  await page.see("1 of 1 answer tests passed with scripted.");
  await page.seeAll(["1/1", "0/1", "1/1"], "[aria-label=Versions] .badge");
  await look(app, "answers-trend");
});

windowTest(
  "a correction becomes a lesson, and tests are written, repeated and stopped",
  {},
  async (app) => {
    await stock(app);
    await app.launch({ dark: true, size: [800, 600] });
    const { page, model } = app;
    model.script({ text: GOOD }, { text: "Noted." });
    await send(page, "/refund 4417");
    await seeAnswer(page, "Your money");
    await send(page, "No, always say how many days it takes");
    await seeAnswer(page, "Noted.");
    await look(app, "lesson-offer");
    await page.click("Keep as a lesson for refund");
    await page.click("Keep the lesson");
    await page.click("Say what was wrong");
    await page.fill("Lesson", "Sign as <b>Support</b>");
    await look(app, "lesson");
    await page.click("Keep the lesson");

    await page.click("Playbooks");
    await page.click("refund");
    await seeOpen(page, "refund");
    await page.click("Test");
    await page.click("Answers");
    await page.see("Sign as <b>Support</b>", ".answers");
    await page.click("Forget the lesson");
    await page.seeNo("how many days", ".answers");
    await look(app, "answers-empty");

    await page.click("Add a test…");
    await page.fill("Request", "a mug came chipped");
    await page.click("Add the test");
    await page.see("A test needs a check.", DIALOG);
    await page.click("Add a check");
    await page.fill("Check 1", "order");
    await look(app, "add-test");
    await page.click("Add the test");
    await choose(app, "Ask each", "3 times");
    await page.see("This takes 3 answers");
    model.script({ text: GOOD }, { text: SPOILT }, { text: GOOD }, { text: "Ord", end: "hold" });
    await page.click("Run the tests");
    await page.see("Unsteady: 2 of 3");
    await page.click("Run the tests");
    await page.see("1 of 3 · Asking: a mug came chipped");
    await look(app, "answers-running");
    await page.click("Stop");
    await page.control("Run the tests");
    await page.see("Unsteady: 2 of 3");
  },
);

windowTest(
  "sharing says how the tests stand, and a moved test waits for a review",
  {},
  async (app) => {
    await stock(app, [{ prompt: "a mug", rules: [{ contains: "Order" }] }]);
    const server = await TeamServer.start(app);
    server.useToken(await server.addUser("ops"));
    const page = await launch(app);
    const { model } = app;
    await page.click("refund");
    await seeOpen(page, "refund");
    await page.click("Share with your team…");
    await page.see("Its answer test has not been run on this version.", DIALOG);
    await look(app, "share-untested");
    model.script({ text: GOOD }, { text: GOOD });
    await page.click("Run the tests");
    await page.see("Its answer test passes.", DIALOG);
    await page.click("Share");

    await page.click("Chat");
    await send(page, "/refund PRIVATE 4417");
    await seeAnswer(page, "Your money");
    await page.click("Keep as a test");
    await page.click("Keep and show the tests");
    await page.click("Actions for “PRIVATE 4417”");
    await page.click("Move into the playbook");
    await page.see("A test from one of your conversations was moved into it.");
    await page.seeNo("only on this device", ".answers");
    await look(app, "moved-test-held");
  },
);
