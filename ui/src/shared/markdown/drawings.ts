/** Diagrams as the page asks for them: in the present theme, and drawn once. */
import { createSubscriber } from "svelte/reactivity";
import { clip } from "../index";
import type { Drawing } from "./mermaid";

export type Outcome =
  { drawing: Drawing; cause?: undefined } | { drawing?: undefined; cause: string };

const MOST_KEPT = 40;
const LONGEST_CAUSE = 400;

/** A diagram in a list is mounted again for each word that streams into the list. */
const kept = new Map<string, { drawn: Promise<Outcome>; outcome?: Outcome }>();

const followTheme = createSubscriber((update) => {
  const observer = new MutationObserver(update);
  observer.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  return () => observer.disconnect();
});

/** An effect that calls this runs again when the theme changes. */
export function drawingOf(source: string): { drawn: Promise<Outcome>; outcome?: Outcome } {
  followTheme();
  const { theme } = document.documentElement.dataset;
  const key = `${theme} ${source}`;
  const known = kept.get(key);
  if (known) return known;

  const entry: ReturnType<typeof drawingOf> = {
    drawn: attempt(source).then((outcome) => {
      // It waited its turn, and may have got the next theme's colours.
      if (document.documentElement.dataset.theme !== theme) kept.delete(key);
      return (entry.outcome = outcome);
    }),
  };
  kept.set(key, entry);
  for (const oldest of [...kept.keys()].slice(0, -MOST_KEPT)) kept.delete(oldest);
  return entry;
}

async function attempt(source: string): Promise<Outcome> {
  try {
    return { drawing: await (await import("./mermaid")).draw(source) };
  } catch (thrown) {
    // Mermaid's errors come from its own frame, and so are no instances of our `Error`.
    const { message } = Object(thrown) as Partial<Error>;
    return { cause: plainly(message ?? String(thrown)) };
  }
}

function plainly(message: string): string {
  if (message.startsWith("No diagram type"))
    return "Its first line names no kind of diagram that Playbooks draws, such as “flowchart TD” or “sequenceDiagram”.";
  if (message.startsWith("Edge limit"))
    return "It has too many arrows. Ask for several smaller diagrams.";
  const [, line, near] = /^(?:Parse|Lexical) error on line (\d+).*\n(.*)/.exec(message) ?? [];
  return line ? `Line ${line} has a mistake, near “${near}”.` : clip(message, LONGEST_CAUSE);
}
