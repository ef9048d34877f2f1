import { mount } from "svelte";
import type { Attachment } from "svelte/attachments";
import type { Icon } from "../shared";

const drawn = new Map<Icon, HTMLElement>();

/** Shows a copy of an icon. Mounting one for each row was most of what making the row cost. */
export function glyph(icon: Icon): Attachment {
  return (element) => {
    let target = drawn.get(icon);
    if (!target) {
      drawn.set(icon, (target = document.createElement("span")));
      mount(icon, { target, props: { size: 14 } });
    }
    element.replaceChildren(...[...target.children].map((svg) => svg.cloneNode(true)));
  };
}
