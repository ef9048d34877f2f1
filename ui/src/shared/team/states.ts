import CloudAlert from "@lucide/svelte/icons/cloud-alert";
import CloudCheck from "@lucide/svelte/icons/cloud-check";
import CloudOff from "@lucide/svelte/icons/cloud-off";
import CloudUpload from "@lucide/svelte/icons/cloud-upload";
import type { Connection, Shared, ShareState } from "../../api";
import type { Icon, Tone } from "../index";

interface Look {
  label: string;
  tone: Tone;
  icon: Icon;
}

export const CONNECTIONS: Record<Connection, Look> = {
  none: { label: "No server", tone: "neutral", icon: CloudOff },
  "signed-out": { label: "Signed out", tone: "warning", icon: CloudOff },
  offline: { label: "Offline", tone: "neutral", icon: CloudOff },
  syncing: { label: "Syncing", tone: "neutral", icon: CloudUpload },
  waiting: { label: "Waiting", tone: "neutral", icon: CloudUpload },
  attention: { label: "Needs you", tone: "warning", icon: CloudAlert },
  synced: { label: "Synced", tone: "success", icon: CloudCheck },
};

export const STATES: Record<ShareState, Look> = {
  synced: { label: "Synced", tone: "success", icon: CloudCheck },
  waiting: { label: "Waiting", tone: "neutral", icon: CloudUpload },
  held: { label: "Not shared yet", tone: "warning", icon: CloudAlert },
  conflict: { label: "Conflict", tone: "warning", icon: CloudAlert },
  refused: { label: "Sharing failed", tone: "danger", icon: CloudAlert },
  elsewhere: { label: "Shared elsewhere", tone: "neutral", icon: CloudOff },
  withdrawing: { label: "Being unshared", tone: "neutral", icon: CloudUpload },
  private: { label: "Private", tone: "neutral", icon: CloudOff },
};

/** Whether no sync will get it further without the user. */
export function needsUser({ state }: Shared): boolean {
  return state === "held" || state === "conflict" || state === "refused";
}
