import assert from "node:assert/strict";
import { seeAnswer, send } from "./harness/chat.ts";
import { until, windowTest, type App } from "./harness/index.ts";
import { seeClipboard } from "./harness/windows.ts";

const fenced = (source: string) => `\`\`\`mermaid\n${source}\n\`\`\`\n\n`;

/** The SVG of each diagram that has been drawn. */
function pictures(app: App): Promise<string[]> {
  return app.page.browser.execute(() =>
    [...document.querySelectorAll<HTMLImageElement>(".markdown figure img")]
      .filter(({ naturalWidth }) => naturalWidth > 0)
      .map(({ src }) => decodeURIComponent(src)),
  );
}

async function answer(app: App, text: string): Promise<void> {
  app.model.script({ text: `${text}\n\nThe end.` });
  await send(app.page, "Show me");
  await seeAnswer(app.page, "The end.");
}

windowTest(
  "an answer's Copy keeps its formatting, and a code block's is plain",
  {},
  async (app) => {
    const text =
      "| Plan | Price |\n|---|--:|\n| Café | $5 and $10 |\n\nArea: $\\pi r^2$\n\n```sh\nls\n```";
    await app.launch();
    await answer(app, text);
    await app.page.click("Copy answer");
    await seeClipboard(app, `${text}\n\nThe end.`);
    const html = await app.desktop.clipboard("text/html");
    assert.match(html, /<table.*<td style="border.*Café.*\$5 and \$10.*πr<sup>2<\/sup>.*<pre/s);
    assert.doesNotMatch(html, /class=|<button|Copy/);

    await app.page.click("Copy code");
    await seeClipboard(app, "ls");
    assert.doesNotMatch(await app.desktop.clipboard("TARGETS"), /html/);
  },
);

windowTest(
  "formulas and diagrams are drawn, in the theme, once they are whole",
  {},
  async (app) => {
    await app.launch();
    const { page } = app;
    const loaded = () =>
      page.browser.execute(() => document.querySelector("iframe, link[href*=katex]") !== null);
    await answer(app, "It costs $5 and $10.");
    assert.equal(await loaded(), false);

    app.model.script({
      text: "So \\(x^2\\), $\\oops{1}$\n\n```mermaid\ngraph LR\nAsk --> ",
      end: "hold",
    });
    await send(page, "More");
    await page.see("Ask -->", "pre");
    await page.find(".formula .katex");
    await page.see("$\\oops{1}$", ".formula[title*='Undefined control sequence']");
    await until("the formula's font", () =>
      page.browser.execute(() =>
        [...document.fonts].some(
          ({ family, status }) => family.includes("KaTeX") && status === "loaded",
        ),
      ),
    );
    await page.seeNo("could not be drawn");

    app.model.release(`Reply\n\`\`\`\n\n${fenced("graph LR\nA --> B\nB -> [")}`);
    await page.find("img[alt='Diagram: Ask, Reply']");
    await page.see("This diagram could not be drawn. Line 3 has a mistake");
    await page.see("B -> [", "pre");
    await page.assertAccessible();

    for (const theme of ["dark", "light"]) {
      const fill = await page.browser.execute((name) => {
        document.documentElement.dataset.theme = name;
        return getComputedStyle(document.documentElement).getPropertyValue("--accent-soft").trim();
      }, theme);
      await until(`the ${theme} diagram`, async () => (await pictures(app))[0]?.includes(fill));
    }
    await page.click("Show text");
    await page.see("Ask --> Reply", "pre");
  },
);

windowTest("a hostile diagram does nothing", {}, async (app) => {
  const remote = `${app.model.url}/hostile`;
  const drawn = [
    `graph TD\nA --> B\nclick A "${remote}"\nclick B call alert()`,
    `graph TD\nA["<img src='${remote}' onerror='document.title=1'><a href='${remote}'>x</a>"]`,
    `%%{init: {"securityLevel": "loose", "htmlLabels": true, "themeCSS": ".hostile{fill:red}", "fontFamily": "hostile"}}%%\ngraph TD\nC`,
    `---\nconfig:\n  themeCSS: "} body { display: none } .hostile { fill: red"\n  themeVariables:\n    primaryColor: "#abcdef"\n---\ngraph TD\nD`,
  ];
  const others = [
    `graph TD\nA@{ img: "${remote}", label: "x" }`,
    `stateDiagram-v2\nclassDef x }*{display:none;background:url(${remote})\nclass A x`,
    `graph TD\n${"A-->B;".repeat(5000)}`,
    `graph TD\n${Array.from({ length: 2 }, (_, side) => Array.from({ length: 40 }, (_, n) => `N${side}_${n}`).join(" & ")).join(" --> ")}`,
    'packet-beta\n0-99999999: "x"',
    "block-beta\nspace:99999999\na",
    "radar-beta\naxis a, b, c\ncurve x{1,2,3}\nticks 99999999",
  ];
  await app.launch();
  const { page } = app;
  await answer(app, [...drawn, ...others].map(fenced).join(""));
  await until("every diagram to be drawn or refused", async () => {
    const ended = await page.texts(".markdown :is(figure, .cause)");
    return ended.length === drawn.length + others.length;
  });

  const svgs = await pictures(app);
  assert.ok(svgs.length >= drawn.length);
  for (const svg of svgs.slice(0, drawn.length))
    assert.doesNotMatch(
      svg,
      /<(?:script|foreignObject|img|image)|<a [^>]*href|\.hostile|:hostile|#abcdef/,
    );
  await page.see("It is too large.");
  await page.see("It has too many arrows.");
  await page.press(await page.find(".markdown figure img"));
  await page.field("Message");
  assert.equal(await page.browser.getTitle(), "Playbooks");
  assert.deepEqual(await app.desktop.openedUrls(), []);
  assert.deepEqual(
    app.model.requests.filter(({ path }) => path.includes("hostile")),
    [],
  );
});
