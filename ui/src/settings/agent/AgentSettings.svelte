<!-- @component What the agent may reach, and how far it may go. -->
<script lang="ts">
  import GrantedFolders from "./GrantedFolders.svelte";
  import Grants from "./Grants.svelte";
  import Limits from "./Limits.svelte";
  import McpServers from "./McpServers.svelte";
</script>

<GrantedFolders />
<McpServers />
<Grants />
<Limits />
