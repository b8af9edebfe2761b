// Keeps dist/ in step with the source, however Vitest was started. Tests from source need it too, for workers and grammars.
import { buildIfStale } from "../../scripts/build-if-stale.mjs";

export default function setUp(project) {
  buildIfStale();
  project.onTestsRerun(buildIfStale);
}
