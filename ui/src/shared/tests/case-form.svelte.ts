import type { AnswerRule, TestCase } from "../../api";

export type CheckKind = "contains" | "lacks" | "matches" | "words";

interface Check {
  kind: CheckKind;
  text: string;
}

export const BLANK_CASE: TestCase = {
  request: "",
  files: [],
  goodAnswer: "",
  inWords: [],
  rules: [],
  foreign: [],
};

/** A test as its form holds it, with its checks of every kind in one list. */
export class CaseForm {
  request: string;
  goodAnswer: string;
  files: string[];
  checks: Check[];
  /** Other tools' checks, which the form cannot change. */
  readonly foreign: string[];

  constructor({ request, goodAnswer, files, rules, inWords, foreign }: TestCase) {
    this.request = $state(request);
    this.goodAnswer = $state(goodAnswer);
    this.files = $state(files);
    this.checks = $state([
      ...rules.map(checkOf),
      ...inWords.map((text): Check => ({ kind: "words", text })),
    ]);
    this.foreign = foreign;
  }

  get value(): TestCase {
    const filled = this.checks.filter(({ text }) => text.trim());
    return {
      request: this.request,
      goodAnswer: this.goodAnswer,
      files: [...this.files],
      rules: filled.flatMap(rulesOf),
      inWords: filled.filter(({ kind }) => kind === "words").map(({ text }) => text),
      foreign: this.foreign,
    };
  }
}

function checkOf(rule: AnswerRule): Check {
  const { contains, lacks, matches }: Partial<Record<CheckKind, string>> = rule;
  if (contains !== undefined) return { kind: "contains", text: contains };
  return lacks === undefined
    ? { kind: "matches", text: matches ?? "" }
    : { kind: "lacks", text: lacks };
}

function rulesOf({ kind, text }: Check): AnswerRule[] {
  if (kind === "contains") return [{ contains: text }];
  if (kind === "lacks") return [{ lacks: text }];
  return kind === "matches" ? [{ matches: text }] : [];
}
