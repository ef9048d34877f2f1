/** Mermaid draws on the page's own thread, so what would keep it busy for long is refused. */

export const MOST_ARROWS = 200;
const MOST_CHARACTERS = 10_000;
const MOST_LINES = 300;
/** By the kind of diagram, the few bytes that ask for any number of shapes. */
const HUGE_COUNTS = [
  [/^\s*block/m, /(?:\bspace:|\bcolumns\s+)0*[1-9]\d{2}/i],
  [/^\s*radar/m, /\bticks\s+0*[1-9]\d{2}/],
  [/^\s*packet/m, /[-+]\s*0*[1-9]\d{4,}\s*:/],
] as const;

export function checkSize(source: string): void {
  const statements = source.split(/[\n;&]/).filter((line) => line.trim());
  if (source.length > MOST_CHARACTERS || statements.length > MOST_LINES)
    throw new Error("It is too large. Ask for several smaller diagrams.");
  if (HUGE_COUNTS.some(([kind, count]) => kind.test(source) && count.test(source)))
    throw new Error("A number in it asks for more shapes than can be drawn.");
}
