// Turns the real embedding model on, as a user does. The first use installs it; later runs find it in the cache.
import path from "node:path";
import { runBuilt } from "./built.ts";
import { REPO } from "./thresh.ts";

/** For `beforeAll` in test/embeddings. It holds for this test file and the processes that it starts. */
export function installEmbeddings() {
  process.env.THRESH_EMBEDDINGS_DIR ??= path.join(REPO, "node_modules", ".cache", "thresh-embeddings");
  const { status, stderr } = runBuilt(["embeddings", "install"]);
  if (status !== 0) throw new Error(stderr);
}
