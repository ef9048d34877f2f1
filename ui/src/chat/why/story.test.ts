import { expect, test } from "vitest";
import type { How, Reasons, Turn, UsedPlaybook } from "../../api";
import { storyOf } from "./story";

function told(how: How | null, reasons: Partial<Reasons>, status: Turn["status"] = "done"): string {
  const playbooks = how ? [{ name: "tea", how } as UsedPlaybook] : [];
  const { choice, basis } = storyOf(
    { playbooks, status, model: "scripted" },
    {
      occasion: "asked",
      listing: "whole",
      listed: 3,
      total: 3,
      byMeaning: false,
      used: playbooks.length,
      candidates: [],
      ...reasons,
    },
  );
  return `${choice} ${basis}`;
}

test("the model is credited only with a choice that it made on this turn", () => {
  expect(told("model", {})).toMatch(/^The model chose tea\. .*whole list: 3 playbooks/);
  expect(told("model", { occasion: "regenerated" })).toMatch(
    /^The answer was regenerated with tea/,
  );
  expect(told("model", { occasion: "continued" })).toMatch(/^The reply continued with tea/);
  expect(told("search", { listing: "none" })).toMatch(/^Search chose tea/);
  expect(told("named", {})).toMatch(/^You named tea/);
});

test("a turn without a playbook says why", () => {
  const ranked = { listing: "ranked", listed: 20, total: 2000 } as const;
  expect(told(null, ranked)).toMatch(/^The model chose no playbook\. .*best 20 of 2,000/);
  expect(told(null, {}, "failed")).toMatch(/^The reply ended before/);
  expect(told(null, { total: 0 })).toMatch(/^There was none to choose/);
  expect(told(null, { used: 1 })).toMatch(/^The reply used a playbook that has since been erased/);
});
