export type View = "chat" | "library" | "settings";

/** Which view shows, and what one view asks of another. A view clears a request as it takes it. */
class Navigation {
  view = $state<View>("chat");
  /** The id of a playbook for the library to select. */
  playbookToOpen = $state<string | null>(null);
  /** Text for chat to put in its composer. */
  textToCompose = $state<string | null>(null);

  go(view: View): void {
    this.view = view;
  }

  openPlaybook(id: string): void {
    this.playbookToOpen = id;
    this.view = "library";
  }

  compose(text: string): void {
    this.textToCompose = text;
    this.view = "chat";
  }
}

export const navigation = new Navigation();
