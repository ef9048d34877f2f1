export type View = "chat" | "library" | "runs" | "inbox" | "settings";
export type SettingsPart =
  | "model"
  | "search"
  | "tools"
  | "agents"
  | "sharing"
  | "devices"
  | "appearance"
  | "desktop"
  | "library"
  | "about";

export type InboxPlace = { item: string } | { schedule: string } | "schedules";

/** Which view shows, and what one view asks of another. A view clears a request as it takes it. */
class Navigation {
  view = $state<View>("chat");
  /** The id of a playbook for the library to select. */
  playbookToOpen = $state<string | null>(null);
  /** The id of a playbook that is to show its answer tests once it is open. */
  answerTestsToShow = $state<string | null>(null);
  /** Text for chat to put in its composer. */
  textToCompose = $state<string | null>(null);
  /** A conversation for chat to open (null for a new one), and a message to send in it. */
  conversationToOpen = $state.raw<{ id: string | null; message?: string } | null>(null);
  /** Whether the library is to begin a new playbook. */
  playbookToCreate = $state(false);
  /** A search for the library to make among public playbooks, and the id of one to open. */
  publicToShow = $state.raw<{ query: string; id?: string } | null>(null);
  /** The id of a run for the Runs view to open. */
  runToOpen = $state<string | null>(null);
  inboxToShow = $state.raw<InboxPlace | null>(null);
  /** The part of Settings to scroll to. */
  settingsToShow = $state<SettingsPart | null>(null);

  go(view: View): void {
    this.view = view;
  }

  openPlaybook(id: string): void {
    this.playbookToOpen = id;
    this.view = "library";
  }

  openAnswerTests(id: string): void {
    this.answerTestsToShow = id;
    this.openPlaybook(id);
  }

  createPlaybook(): void {
    this.playbookToCreate = true;
    this.view = "library";
  }

  browsePublic(query = "", id?: string): void {
    this.publicToShow = { query, id };
    this.view = "library";
  }

  openRun(id: string): void {
    this.runToOpen = id;
    this.view = "runs";
  }

  openInbox(place: InboxPlace): void {
    this.inboxToShow = place;
    this.view = "inbox";
  }

  openSettings(part: SettingsPart): void {
    this.settingsToShow = part;
    this.view = "settings";
  }

  openConversation(id: string | null): void {
    this.conversationToOpen = { id };
    this.view = "chat";
  }

  /** Sends `message` in a new conversation. */
  ask(message: string): void {
    this.conversationToOpen = { id: null, message };
    this.view = "chat";
  }

  compose(text: string): void {
    this.textToCompose = text;
    this.view = "chat";
  }
}

export const navigation = new Navigation();
