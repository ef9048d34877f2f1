import type { Listed } from "../../api";
import { formatAgo, plural } from "../index";

/** "ops · 3 days ago · 12 users". */
export function byline({ owner, releasedAt, users }: Listed): string {
  return `${owner} · ${formatAgo(releasedAt)} · ${users > 0 ? plural(users, "user") : "no users yet"}`;
}
