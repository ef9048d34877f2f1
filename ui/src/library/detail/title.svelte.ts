import { commands, type Layer, type Overrides } from "../../api";
import { watch } from "../../shared";
import type { Editor } from "../editor.svelte";
import { planFileOf, textOf } from "../plan/file.svelte";

export interface OtherTitle {
  text: string;
  /** The author's is the one in playbook.yaml. */
  layer: Layer;
}

/** Follows the title that goes before SKILL.md's, if any. Call it during a component's set-up. */
export function watchOtherTitle(
  editor: Editor,
  overrides: () => Overrides | undefined,
): () => OtherTitle | null {
  const file = $derived(planFileOf(editor.draft) ?? null);
  const planned = watch(
    () => file,
    async (file) => (await commands.readPlanForm(await textOf(file))).form.title.trim(),
  );

  function inPlan(): string | null | undefined {
    if (!file) return null;
    if (planned.value !== undefined && !planned.failure) return planned.value;
    // While the file is not read, a saved title that is not SKILL.md's can only be its.
    return editor.playbook?.title === editor.saved?.title ? null : editor.playbook?.title;
  }

  return () => {
    const { layer = "author", value } = overrides()?.title ?? {};
    const text = layer === "author" ? inPlan() : value;
    return text ? { text, layer } : null;
  };
}
