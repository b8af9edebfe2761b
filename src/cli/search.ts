/** `thresh index` and `thresh embeddings`. `thresh search` itself comes from the tool table. */
import type { Command } from "commander";
import { addProjectOptions } from "./options.ts";

const INDEX_ACTIONS = {
  status: "Say what the index holds, and whether it is up to date",
  update: "Index what changed, and wait until that is done",
  rebuild: "Delete the index and build it again",
  clear: "Delete the index",
};

export function addSearchCommands(program: Command): void {
  const index = program.command("index").description("Inspect or rebuild the search index");
  for (const [action, description] of Object.entries(INDEX_ACTIONS)) {
    addProjectOptions(index.command(action))
      .description(description)
      .action(async (flags) => (await import("./index-commands.ts")).runIndexCommand(action, flags));
  }
  const embeddings = program.command("embeddings").description("Install or remove the local model for search");
  embeddings
    .command("install")
    .description("Fetch the runtime and the model (275 MB on disk), and turn search.embeddings on")
    .action(async () => (await import("./embeddings.ts")).installEmbeddings());
  embeddings
    .command("remove")
    .description("Delete both, and turn search.embeddings off")
    .action(async () => (await import("./embeddings.ts")).removeEmbeddings());
}
