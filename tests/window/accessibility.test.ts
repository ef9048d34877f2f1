import assert from "node:assert/strict";
import { seeAnswer, send } from "./harness/chat.ts";
import { windowTest } from "./harness/index.ts";

const ANSWER = `## Steps

- [x] Read [the manual](https://example.invalid)
- [ ] Run \`make\`

| Step | Minutes |
|---|--:|
| Build | 3 |

\`\`\`js
const answer = [42, "text"]; // a comment
\`\`\``;

for (const dark of [false, true]) {
  const name = `axe finds nothing serious in the welcome, chat and settings (${dark ? "dark" : "light"})`;
  windowTest(name, { starters: true, firstLaunch: true }, async (app) => {
    await app.launch({ dark });
    const { page, model } = app;
    const isDark = () => matchMedia("(prefers-color-scheme: dark)").matches;
    assert.equal(await page.browser.execute(isDark), dark);

    await page.see("LM Studio is running");
    await page.assertAccessible();
    await page.click("Use LM Studio");
    await page.see("What needs doing?");
    await page.fill("Message", "/");
    await page.find("[role=option]");
    await page.assertAccessible();

    model.script({ text: ANSWER, end: "cut" });
    await send(page, "/summarize-ticket login loops");
    await seeAnswer(page, "cut short");
    await page.find(".hljs-keyword");
    await page.assertAccessible();

    await page.click("Settings");
    await page.field("API key");
    await page.assertAccessible();
    await page.click("Built-in");
    await page.assertAccessible();
  });
}
