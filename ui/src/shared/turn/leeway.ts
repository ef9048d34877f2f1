import type { Leeway } from "../../api";

/** To follow "with". Empty if it is nothing. */
export function leewayWords({ network, folders, noSandbox }: Leeway): string {
  if (noSandbox) return "no sandbox";
  const all = [...(network ? ["the network"] : []), ...folders.map((path) => `the folder ${path}`)];
  return new Intl.ListFormat("en").format(all);
}
