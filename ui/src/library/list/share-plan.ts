import { commands, errorOf, type Playbook, type Secret } from "../../api";
import { sharing } from "../../shared/team/sharing.svelte";
import { isSaved, type Row } from "../library.svelte";

/** Each answer holds a playbook's whole text, so few are asked for at once. */
const REVIEWS_AT_ONCE = 20;

export interface SharePlan {
  /** `doubt` says that answer tests fail or have not been run. */
  going: { playbook: Playbook; revision: string; files: number; doubt: string | null }[];
  /** Those with a line that looks like a credential come first. */
  leftOut: { row: Row; reason: string; secrets: Secret[] }[];
}

function obstacle({ id, owner, visibility }: Playbook): string | null {
  if (owner !== null) return `It belongs to ${owner}.`;
  if (visibility !== "public") return null;
  const shared = sharing.shared.get(id);
  if (shared?.state === "held") return `It waits for your review. ${shared.reason ?? ""}`;
  return shared?.state === "elsewhere" ? shared.reason : "It is shared already.";
}

/** Parts the rows into what can be shared and what cannot. It stops once `goOn` says false. */
export async function planSharing(
  rows: readonly Row[],
  goOn: (done: number) => boolean,
): Promise<SharePlan> {
  const plan: SharePlan = { going: [], leftOut: [] };
  for (let done = 0; done < rows.length && goOn(done); done += REVIEWS_AT_ONCE) {
    for (const it of await Promise.all(rows.slice(done, done + REVIEWS_AT_ONCE).map(review))) {
      if ("playbook" in it) plan.going.push(it);
      else plan.leftOut.push(it);
    }
  }
  plan.leftOut.sort((a, b) => Math.sign(b.secrets.length) - Math.sign(a.secrets.length));
  return plan;
}

async function review(row: Row): Promise<SharePlan["going" | "leftOut"][number]> {
  const leaveOut = (reason: string, secrets: Secret[] = []) => ({ row, reason, secrets });
  if (!isSaved(row)) return leaveOut("It has not been saved yet.");
  const reason = obstacle(row);
  if (reason !== null) return leaveOut(reason);
  try {
    const { revision, diff, secrets } = await commands.reviewPublish(row.id);
    if (secrets.length === 0) {
      const tests = await commands.testStanding(row.id, revision);
      const doubt = tests?.allPass === false ? tests.message : null;
      return { playbook: row, revision, files: diff.length, doubt };
    }
    return leaveOut("It may hold a password or key. Remove that, or share it on its own.", secrets);
  } catch (thrown) {
    return leaveOut(errorOf(thrown).message);
  }
}
