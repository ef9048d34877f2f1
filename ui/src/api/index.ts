/** The only door to the back end: nothing outside this folder imports Tauri or the bindings. */
export type * from "./bindings";
export { commands } from "./bindings";
export { beforeClose, handleClosing, quit } from "./closing";
export { errorOf } from "./errors";
export { onChanged, onFileDrag, onRequest, type FileDrag } from "./events";
export { channel, Job } from "./jobs";
