import type { HLJSApi } from "highlight.js";
import { toasts } from "../index";

/** Longer code stays plain: colouring it again for every streamed word would stall the page. */
const LONGEST = 20_000;

let hljs = $state.raw<HLJSApi>();
let loading: Promise<unknown> | undefined;

/** Colours code as HTML. Null for an unknown language, and until the highlighter has loaded. */
export function highlight(code: string, language: string): string | null {
  if (!language || code.length > LONGEST) return null;
  loading ??= import("highlight.js/lib/common").then(
    (module) => (hljs = module.default),
    (thrown: unknown) => toasts.error(thrown),
  );
  if (!hljs?.getLanguage(language)) return null;
  return hljs.highlight(code, { language, ignoreIllegals: true }).value;
}
