import assert from "node:assert/strict";
import { join } from "node:path";
import { seeAnswer, send } from "./harness/chat.ts";
import { Hub } from "./harness/hub.ts";
import { windowTest } from "./harness/index.ts";
import { skill } from "./harness/library.ts";

const ENGLISH = "[aria-label='Words and meaning, in English']";

windowTest("a library that outgrows the listing is offered search by meaning", {}, async (app) => {
  const hub = await Hub.start();
  try {
    app.desktop.env.HF_ENDPOINT = hub.url;
    await app.addPlaybook("brew-tea", "Brew a pot of tea.", "Steep it.");
    await app.launch({ size: [800, 600] });
    const { page, model } = app;
    const listingFor = async (request: string) => {
      const text = `Answer ${model.prompts.length}`;
      model.script({ text });
      await send(page, request);
      await seeAnswer(page, text);
      return /match best.*/.exec(model.prompts.at(-1) ?? "")?.[0] ?? "";
    };
    await page.see("What needs doing?");
    await page.seeNo("finds them by meaning");

    for (let number = 0; number < 40; number++) {
      const name = `filler-${number}`;
      await app.writeFile(`packs/${name}/SKILL.md`, skill(name, "A filler. ".repeat(100), "Body"));
    }
    await app.cli("import", join(app.desktop.home, "packs"));
    await page.see("finds them by meaning");
    await page.assertAccessible();
    assert.doesNotMatch(await listingFor("a cuppa"), /brew-tea/);
    assert.equal(hub.requests.length, 0);

    hub.stalls = true;
    await page.click("Download 99 MB");
    await page.see("kB of");
    await page.click("Cancel");
    hub.stalls = false;
    await page.click("Download 99 MB");
    await page.click("Settings");
    await page.see("41 playbooks ready to search", ENGLISH);
    await app.addPlaybook("book-flight", "Book a flight.", "Compare the fares.");
    await page.see("42 playbooks ready to search", ENGLISH);

    await page.click("Download 480 MB");
    await page.see("was refused", "[role=alert]");
    await page.see("In use", ENGLISH);
    await page.assertAccessible();

    await page.click("Chat");
    await page.seeNo("finds them by meaning");
    assert.match(await listingFor("another cuppa"), /<playbook_listing>\\n- brew-tea/);
  } finally {
    await hub.close();
  }
});
