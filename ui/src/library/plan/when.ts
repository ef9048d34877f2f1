import type { InputForm, StepForm, WhenForm } from "../../api";
import type { Option } from "../../shared";
import { ellipsize } from "../../shared/format";

/** A step that comes before another, and what it is called there, as in "Step 2". */
export interface Earlier {
  label: string;
  step: StepForm;
}

/** Something that a step can depend on. */
export interface Subject extends Option<string> {
  is: (when: WhenForm) => boolean;
  /** A test to start from. A step without an ID gets one, since that is how a test names it. */
  begin: () => WhenForm;
}

/** The values that an input can have, if they can be listed. */
export function valuesOf({ kind, choices }: InputForm): string[] | null {
  if (kind === "yes-no") return ["yes", "no"];
  return kind === "choice" ? [...new Set(choices.filter(Boolean))] : null;
}

/** `all` is every step of the file, whose IDs are taken. */
export function subjectsOf(inputs: InputForm[], earlier: Earlier[], all: StepForm[]): Subject[] {
  const ofInput = (input: InputForm, index: number): Subject => ({
    value: `input ${index}`,
    label: input.name,
    note: input.description ? ellipsize(input.description, 60) : undefined,
    is: ({ subject, name }) => subject === "input" && name === input.name,
    begin() {
      const [value] = valuesOf(input) ?? [];
      return {
        subject: "input",
        name: input.name,
        test: value ? "is" : "is-not",
        value: value ?? "",
      };
    },
  });
  const ofStep = ({ label, step }: Earlier): Subject => ({
    value: label,
    label: `${label}: ${ellipsize(step.text.split("\n")[0] ?? "", 40)}`,
    is: ({ subject, name }) => subject === "step" && name !== "" && name === step.id,
    begin() {
      for (let number = all.indexOf(step) + 1; !step.id; number++) {
        if (all.every(({ id }) => id !== `step${number}`)) step.id = `step${number}`;
      }
      return { subject: "step", name: step.id, test: "is", value: "done" };
    },
  });
  return [...inputs.filter(canDecide).map(ofInput), ...earlier.map(ofStep)];
}

export function canDecide({ name, kind }: InputForm): boolean {
  return name !== "" && kind !== "secret";
}
