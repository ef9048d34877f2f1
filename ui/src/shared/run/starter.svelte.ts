/** A run that the user has asked for, and not yet started. */
export interface Wanted {
  /** The name that the playbook is called by. */
  name: string;
  /** Values for the form: by name, or as they were typed after `/name`. */
  inputs?: Record<string, string> | string;
  onstarted?: () => void;
}

class Starter {
  wanted = $state.raw<Wanted | null>(null);

  open(wanted: Wanted): void {
    this.wanted = wanted;
  }

  close(): void {
    this.wanted = null;
  }
}

/** Opens the start dialog from anywhere in the main window. */
export const starter = new Starter();
