import type { LucideProps } from "@lucide/svelte";
import type { Component } from "svelte";

export type Icon = Component<LucideProps>;

export type Tone = "neutral" | "accent" | "success" | "warning" | "danger";

export interface Option<T extends string> {
  value: T;
  label: string;
  note?: string;
}

export type MenuItem =
  | "separator"
  | {
      label: string;
      onselect: () => unknown;
      icon?: Icon;
      shortcut?: string;
      danger?: boolean;
      disabled?: boolean;
      /** Makes it a choice that is on or off. */
      checked?: boolean;
      /** Whether choosing it takes the check off the others. */
      exclusive?: boolean;
    };
