/** Mermaid draws on the page's own thread, so what would keep it busy for long is refused. */

export const MOST_ARROWS = 200;
const MOST_CHARACTERS = 10_000;
const MOST_LINES = 300;
/** A few bytes that ask for any number of shapes, in block and radar diagrams. */
const HUGE_COUNT = /(?:\bspace:|\bcolumns\s+|^\s*ticks\s+)0*[1-9]\d{2}/im;

export function checkSize(source: string): void {
  const statements = source.split(/[\n;&]/).filter((line) => line.trim());
  if (source.length > MOST_CHARACTERS || statements.length > MOST_LINES)
    throw new Error("It is too large. Ask for several smaller diagrams.");
  if (/^\s*(?:block|radar)/m.test(source) && HUGE_COUNT.test(source))
    throw new Error("It asks for too many columns, spaces or rings.");
}
