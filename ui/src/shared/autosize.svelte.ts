import type { Attachment } from "svelte/attachments";

/** Keeps a textarea as tall as `text`, up to its `max-height`. WebKit lacks `field-sizing`. */
export function autosize(text: () => string): Attachment<HTMLTextAreaElement> {
  return (area) => {
    let width = 0;
    const fit = () => {
      width = area.offsetWidth;
      if (width === 0) return;
      area.style.height = "auto";
      area.style.height = `${area.scrollHeight + area.offsetHeight - area.clientHeight}px`;
    };
    $effect(() => {
      text();
      fit();
    });
    const observer = new ResizeObserver(() => {
      if (area.offsetWidth !== width) requestAnimationFrame(fit);
    });
    observer.observe(area);
    return () => observer.disconnect();
  };
}
