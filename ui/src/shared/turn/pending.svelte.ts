import { commands, type Attachment } from "../../api";
import { formatBytes, toasts } from "../index";

/** The back end has the real limits. This one only spares the page from encoding a film. */
const MOST_PASTED_BYTES = 64e6;

/** The attachments of a message that has not been sent yet. One bad file does not stop the others. */
export class Pending {
  list = $state.raw<Attachment[]>([]);
  #adding = $state(0);

  get busy(): boolean {
    return this.#adding > 0;
  }

  async pick(): Promise<void> {
    await this.addPaths((await toasts.attempt(() => commands.pickPaths("files"))) ?? []);
  }

  async addPaths(paths: readonly string[]): Promise<void> {
    for (const path of paths) await this.#add(() => commands.attachPath(path));
  }

  /** Takes pasted files or a pasted image, and leaves pasted text to the field. */
  async paste(event: ClipboardEvent): Promise<void> {
    const files = [...(event.clipboardData?.files ?? [])];
    if (event.clipboardData?.getData("text/plain")) return;
    event.preventDefault();
    for (const file of files)
      await this.#add(async () => commands.attachBytes(file.name, await base64Of(file)));
    // WebKitGTK does not hand a pasted image to the page.
    if (files.length === 0) await this.#add(() => commands.attachClipboardImage());
  }

  remove(...gone: Attachment[]): void {
    this.list = this.list.filter(({ digest }) => !gone.some((other) => other.digest === digest));
  }

  async #add(attach: () => Promise<Attachment | null>): Promise<void> {
    this.#adding++;
    const added = await toasts.attempt(attach);
    this.#adding--;
    if (!added) return;
    this.remove(added);
    this.list = [...this.list, added];
  }
}

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    if (file.size > MOST_PASTED_BYTES)
      throw new Error(`${file.name} is ${formatBytes(file.size)}, which is too large to attach.`);
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).replace(/^.*?base64,/, ""));
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`));
    reader.readAsDataURL(file);
  });
}
