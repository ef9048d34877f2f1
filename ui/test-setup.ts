/** What the page uses of a browser, and jsdom lacks. */
import { vi } from "vitest";

vi.stubGlobal("matchMedia", () => new EventTarget());
vi.stubGlobal(
  "ResizeObserver",
  class {
    observe = vi.fn();
    disconnect = vi.fn();
  },
);
