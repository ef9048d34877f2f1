<script lang="ts">
  import Backup from "./Backup.svelte";
  import LinkedFolders from "./LinkedFolders.svelte";
</script>

<LinkedFolders />
<Backup />
