// Gives each test file its own state and config folders, so that no test sees the user's or another's.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll } from "vitest";

const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), "thresh-test-")));
process.env.THRESH_TEST_SCRATCH = scratch;
process.env.THRESH_STATE_DIR = path.join(scratch, "state");
process.env.XDG_CONFIG_HOME = path.join(scratch, "config");

afterAll(() => rmSync(scratch, { recursive: true, force: true }));
