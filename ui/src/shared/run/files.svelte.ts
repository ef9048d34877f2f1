export const RUN_EXTENSION = ".playbookrun";

export function isRunFile(path: string): boolean {
  return path.toLowerCase().endsWith(RUN_EXTENSION);
}

export function fileNameOf(
  { label, name }: { label: string; name: string },
  ending: string,
): string {
  return `${label || name}-run`.replaceAll(/[^\p{L}\p{M}\p{N}_-]+/gu, "-") + ending;
}

/** The files of runs that were handed over, which are previewed one after another. */
class RunFiles {
  waiting = $state.raw<string[]>([]);

  open(paths: string[]): void {
    this.waiting = [...this.waiting, ...paths.filter((path) => !this.waiting.includes(path))];
  }

  next(): void {
    this.waiting = this.waiting.slice(1);
  }
}

export const runFiles = new RunFiles();
