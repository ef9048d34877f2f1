import { untrack } from "svelte";
import type { Library } from "../../library.svelte";
import { navigation } from "../../../shared";
import { sharing } from "../../../shared/team/sharing.svelte";
import type { Catalog } from "./catalog.svelte";

/** Keeps the catalog in step with the library's search and the account. Call it during a component's set-up. */
export function follow(catalog: Catalog, library: Library): void {
  const account = $derived(sharing.signedIn && `${sharing.status?.url} ${sharing.status?.handle}`);
  const wanted = $derived(account && navigation.view === "library" && !library.filter.trashed);
  const query = $derived(library.filter.query.trim());
  const syncedAt = $derived(sharing.status?.syncedAt);
  const addedCount = $derived(sharing.added.size);

  $effect(() => {
    void account;
    untrack(() => catalog.clear());
  });

  $effect(() => {
    if (library.filter.trashed) library.tab = "active";
  });

  $effect(() => {
    void [account, library.tab];
    if (wanted) catalog.search(query);
  });

  // The count follows each sync. Rows that are being read do not move, unless they are out of date.
  $effect(() => {
    void [syncedAt, addedCount];
    untrack(() => {
      const read = library.tab === "public" && catalog.entries.length > 0 && !catalog.offline;
      if (wanted && !read) catalog.search(query);
    });
  });
}
