<!-- @component Asks for pasted text or for an address to import. -->
<script lang="ts">
  import { Button, Dialog, TextArea, TextField } from "../shared";
  import { importer } from "../shared/transfer/importer.svelte";

  interface Props {
    kind: "text" | "url";
    failure: string | null;
    value: string;
  }

  let { kind, failure, value = $bindable() }: Props = $props();
  const id = $props.id();

  const EXAMPLE = "---\nname: green-tea\ndescription: Brew green tea.\n---";

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void importer.preview([kind === "text" ? { kind, text: value } : { kind, url: value.trim() }]);
  }
</script>

<Dialog
  title={kind === "text" ? "Paste a playbook's text" : "Import from a URL"}
  size={kind === "text" ? "medium" : "small"}
  onclose={() => importer.close()}
>
  <form {id} onsubmit={submit}>
    {#if kind === "text"}
      <TextArea
        mono
        hideLabel
        label="Text of the playbook"
        rows={14}
        error={failure}
        spellcheck="false"
        placeholder={EXAMPLE}
        onfocus={(event) => event.currentTarget.select()}
        bind:value
      />
    {:else}
      <TextField
        label="URL"
        error={failure}
        placeholder="https://example.com/skills.zip"
        hint="A link that starts with https://, to a zip file, a document or a repository (a project on a site such as GitHub). You see a preview first."
        onfocus={(event) => event.currentTarget.select()}
        bind:value
      />
    {/if}
  </form>
  {#snippet footer()}
    <Button onclick={() => importer.close()}>Cancel</Button>
    <Button variant="primary" type="submit" form={id} disabled={!value.trim()}>Preview</Button>
  {/snippet}
</Dialog>
