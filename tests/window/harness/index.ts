import { join } from "node:path";
import { test } from "node:test";
import { App } from "./app.ts";
import { Desktop } from "./desktop.ts";
import { ModelServer } from "./model-server.ts";

export type { App };
export { until } from "./process.ts";

export interface Setup {
  /** Whether the new library gets the starters. */
  starters?: boolean;
  /** Sets up no model, so that the app opens on its welcome. Otherwise it uses the scripted one. */
  firstLaunch?: boolean;
}

/** Runs `body` on a desktop and a library of its own. The window opens with `app.launch()`. */
export async function withApp(setup: Setup, body: (app: App) => Promise<void>): Promise<void> {
  const model = await ModelServer.start();
  const desktop = await Desktop.create();
  const app = new App(desktop, model);
  Object.assign(desktop.env, {
    PLAYBOOK_HOME: join(desktop.home, "library"),
    PLAYBOOK_STARTERS: setup.starters ? "1" : "0",
    // Every address that the app would try by itself leads to the scripted server.
    HF_ENDPOINT: model.url,
    OLLAMA_HOST: model.url,
    PLAYBOOK_LM_STUDIO_URL: `${model.url}/v1`,
    ...(!setup.firstLaunch && {
      PLAYBOOK_PROVIDER: "openai",
      PLAYBOOK_BASE_URL: `${model.url}/v1`,
      PLAYBOOK_MODEL: "scripted",
    }),
  });
  try {
    await desktop.boot();
    await body(app);
  } finally {
    await app.kill();
    await desktop.close();
    await model.close();
  }
}

/** A test in the real window. If it fails, it leaves a screenshot and the app's log. */
export function windowTest(name: string, setup: Setup, body: (app: App) => Promise<void>): void {
  void test(name, (context) =>
    withApp(setup, async (app) => {
      try {
        await body(app);
      } catch (error) {
        context.diagnostic(await app.evidence(name).catch(String));
        throw error;
      }
    }),
  );
}
