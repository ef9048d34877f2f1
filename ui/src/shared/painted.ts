/** Settles once the page has been painted, or after a while if it is hidden and so never is. */
export function painted(): Promise<void> {
  return new Promise((settle) => {
    requestAnimationFrame(() => setTimeout(settle));
    setTimeout(settle, 500);
  });
}
