<!-- @component What the user has said was wrong with a playbook's answers. -->
<script lang="ts">
  import GraduationCap from "@lucide/svelte/icons/graduation-cap";
  import X from "@lucide/svelte/icons/x";
  import { commands } from "../../api";
  import {
    clip,
    deleteWithUndo,
    formatAgo,
    IconButton,
    Notice,
    Row,
    Rows,
    toasts,
    watch,
  } from "../../shared";
  import Group from "../../shared/Group.svelte";

  let { playbook }: { playbook: string } = $props();

  const lessons = watch(() => playbook, commands.listLessons, { topics: ["tests"] });

  function forget(id: string) {
    void toasts.attempt(() =>
      deleteWithUndo({ kind: "lesson", id }, "Forgot the lesson", () => null),
    );
  }
</script>

<Group
  title="Lessons"
  note={lessons.value?.length
    ? "They stay on this device. Improve works the newest six into the instructions."
    : "Give an answer in chat a thumbs-down, and your note appears here for Improve to work from."}
>
  {#if lessons.failure}<Notice tone="danger">{lessons.failure.message}</Notice>{/if}
  <Rows>
    {#each lessons.value ?? [] as { id, note, request, createdAt } (id)}
      <Row
        icon={GraduationCap}
        title={note}
        note={[request && `About “${clip(request, 80)}”`, formatAgo(createdAt)]
          .filter(Boolean)
          .join(" · ")}
      >
        {#snippet actions()}
          <IconButton size="small" icon={X} label="Forget the lesson" onclick={() => forget(id)} />
        {/snippet}
      </Row>
    {/each}
  </Rows>
</Group>
