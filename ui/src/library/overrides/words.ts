import type { ConfigProblem, Layer, OnFailure, Surface } from "../../api";
import type { Option } from "../../shared";

export const LAYERS: Record<Layer, { label: string; phrase: string }> = {
  author: { label: "Author", phrase: "the author" },
  config: { label: "Config file", phrase: "the config file" },
  admin: { label: "Team's admin", phrase: "your team's admin" },
  user: { label: "You", phrase: "you" },
  run: { label: "This run", phrase: "this run" },
};

export const POLICIES: Option<OnFailure>[] = [
  { value: "abort", label: "End the run" },
  { value: "continue", label: "Go on with the next step" },
];

/** Each way to choose among the surfaces. Two layers together can also leave none. */
export const PLACES: (Option<string> & { surfaces: Surface[] })[] = [
  { value: "both", label: "Desktop and command line", surfaces: ["desktop", "headless"] },
  { value: "desktop", label: "Desktop only", surfaces: ["desktop"] },
  { value: "headless", label: "Command line only", surfaces: ["headless"] },
];

export function placeOf(surfaces: Surface[]): Option<string> {
  const place = PLACES.find((place) => place.surfaces.join() === surfaces.join());
  return place ?? { value: "none", label: "Nowhere" };
}

export function describe({ line, message }: ConfigProblem): string {
  return `overrides.yaml${line === null ? "" : `, line ${line}`}: ${message}`;
}
