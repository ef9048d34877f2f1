// Runs in the quick window. For each key, notes the milliseconds until its results are laid out,
// and until the frame that shows them has been drawn.
const list = document.querySelector("[role=listbox]");
let pressed;
window.keystrokes = [];
window.addEventListener("keydown", () => (pressed = performance.now()), true);
new MutationObserver(() => {
  if (list.ariaBusy === "true") return;
  const start = pressed;
  list.getBoundingClientRect();
  const laidOut = performance.now() - start;
  const options = list.querySelectorAll("[role=option]").length;
  requestAnimationFrame(() =>
    setTimeout(() => window.keystrokes.push([laidOut, performance.now() - start, options])),
  );
}).observe(list, { attributeFilter: ["aria-busy"] });
