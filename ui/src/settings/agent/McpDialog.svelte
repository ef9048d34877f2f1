<script lang="ts">
  import { commands, errorOf, type McpClient, type McpConfig, type Pair } from "../../api";
  import { Button, Dialog, Notice, Segmented, TextArea, TextField } from "../../shared";
  import Disclosure from "../../shared/Disclosure.svelte";

  let { onclose }: { onclose: () => void } = $props();

  const SECRET = "Values are kept in this computer's password storage (its keyring).";
  const formId = $props.id();
  let way = $state<"stdio" | "http" | "paste">("stdio");
  const typed = $state({
    name: "",
    command: "",
    args: "",
    env: "",
    url: "",
    headers: "",
    clientId: "",
    clientSecret: "",
    port: "",
    json: "",
  });
  let failure = $state<string | null>(null);
  let busy = $state(false);

  const lines = (text: string) =>
    text
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);

  function pairs(text: string, separator: string): Pair[] {
    return lines(text).map((line, index) => {
      const at = line.indexOf(separator);
      if (at < 1)
        throw new Error(`Line ${index + 1} needs a name, then "${separator}", then a value.`);
      return { name: line.slice(0, at).trim(), value: line.slice(at + 1).trim() };
    });
  }

  function client(): McpClient | null {
    const [id, secret] = [typed.clientId.trim() || null, typed.clientSecret.trim() || null];
    const port = typed.port.trim() ? Number(typed.port) : null;
    if (port !== null && !(Number.isInteger(port) && port >= 1 && port <= 65535))
      throw new Error("The port must be a number from 1 to 65535.");
    return (id ?? secret ?? port) === null ? null : { id, secret, port };
  }

  function config(): McpConfig {
    const { command, args, env, url, headers } = typed;
    return way === "http"
      ? { kind: "http", url: url.trim(), headers: pairs(headers, ":"), client: client() }
      : {
          kind: "stdio",
          command: command.trim(),
          args: lines(args),
          env: pairs(env, "="),
          folder: null,
        };
  }

  async function add(event: SubmitEvent) {
    event.preventDefault();
    busy = true;
    try {
      if (way === "paste") await commands.pasteMcpServers(typed.json);
      else await commands.addMcpServer(typed.name.trim(), config());
      onclose();
    } catch (thrown) {
      failure = errorOf(thrown).message;
    }
    busy = false;
  }
</script>

<Dialog size="medium" title="Add an MCP server" {onclose}>
  <form id={formId} onsubmit={add}>
    <div>
      <Segmented
        label="Kind of server"
        value={way}
        options={[
          { value: "stdio", label: "Program" },
          { value: "http", label: "URL" },
          { value: "paste", label: "Paste JSON" },
        ]}
        onchange={(chosen) => (way = chosen)}
      />
    </div>
    {#if way === "paste"}
      <TextArea
        mono
        rows={9}
        label="Configuration"
        hint="Paste the settings from the server's setup guide, or another agent's whole settings file."
        bind:value={typed.json}
      />
    {:else}
      <TextField label="Name" placeholder="files" bind:value={typed.name} />
      {#if way === "stdio"}
        <TextField label="Program" placeholder="npx" bind:value={typed.command} />
        <TextArea
          mono
          rows={2}
          label="Arguments"
          hint="What follows the program's name in the server's setup guide, one per line."
          bind:value={typed.args}
        />
        <TextArea
          mono
          label="Environment variables"
          hint="One per line, such as API_KEY=abc123. {SECRET}"
          bind:value={typed.env}
        />
      {:else}
        <TextField label="Address" placeholder="https://example.com/mcp" bind:value={typed.url} />
        <TextArea
          mono
          label="Headers"
          hint="One per line, such as Authorization: Bearer abc123. Leave this empty to sign in with the browser. {SECRET}"
          bind:value={typed.headers}
        />
        <Disclosure>
          {#snippet line()}The server gave me a client ID{/snippet}
          <div class="client">
            <TextField label="Client ID" bind:value={typed.clientId} />
            <TextField label="Client secret" type="password" bind:value={typed.clientSecret} />
            <TextField
              label="Port"
              inputmode="numeric"
              hint="Where you got the client ID, set the redirect address to http://127.0.0.1:PORT/callback, with this number as PORT."
              bind:value={typed.port}
            />
          </div>
        </Disclosure>
      {/if}
    {/if}
    {#if failure}<Notice tone="danger">{failure}</Notice>{/if}
  </form>
  {#snippet footer()}
    <Button onclick={onclose}>Cancel</Button>
    <Button type="submit" form={formId} variant="primary" {busy}>Add</Button>
  {/snippet}
</Dialog>

<style>
  form,
  .client {
    display: grid;
    gap: var(--space-3);
  }
</style>
