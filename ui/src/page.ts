import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import { mount, type Component } from "svelte";
import { toasts } from "./shared";
import { appearance } from "./shared/appearance.svelte";
import { offerTextUndo } from "./shared/text-undo";

/** Starts either window's page. */
export function startPage(Root: Component): void {
  // A failure that no view handled is still said.
  window.addEventListener("unhandledrejection", (event) => toasts.error(event.reason));

  // The web view's own menu offers Back and Reload. It is only of use on text, to copy and paste.
  window.addEventListener("contextmenu", (event) => {
    const field =
      event.target instanceof Element && event.target.closest("input, textarea, [contenteditable]");
    if (!field && !getSelection()?.toString()) event.preventDefault();
  });

  offerTextUndo();
  appearance.follow();

  mount(Root, { target: document.body });
}
