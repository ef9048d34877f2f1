// Runs in the main window: notes the time from each frame to the next, and scrolls as a quick hand would.
const PIXELS_A_FRAME = 60;
const scroller = document.querySelector(".transcript .scroller");
let [gaps, last, scrolling, watching] = [[], null, false, true];

requestAnimationFrame(function frame() {
  const now = performance.now();
  if (last !== null) gaps.push(now - last);
  last = now;
  if (scrolling) scroller.scrollTop -= PIXELS_A_FRAME;
  if (watching) requestAnimationFrame(frame);
});

Object.assign(window, {
  takeFrames: () => gaps.splice(0),
  stopFrames: () => (watching = false),
  scrollUp: () => (scrolling = true),
  stopScrolling() {
    scrolling = false;
    return /\((\d+)\)/.exec(scroller.querySelector("article:not([hidden])").textContent)[1];
  },
});
