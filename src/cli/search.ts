/** `thresh index` and `thresh embeddings`. `thresh search` itself comes from the tool table. */
import type { Command } from "commander";

export function addSearchCommands(program: Command): void {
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
