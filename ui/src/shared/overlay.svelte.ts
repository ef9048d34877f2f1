/** What lies over the main window's views, if anything. */
export const overlay = $state<{ shown: "finder" | "run" | "shortcuts" | null }>({ shown: null });
