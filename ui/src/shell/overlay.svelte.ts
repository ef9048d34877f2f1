/** What lies over the main window's views, if anything. */
export const overlay = $state<{ shown: "finder" | "shortcuts" | null }>({ shown: null });
