// Writes docs/thresh.schema.json from the settings' validator: npx tsx scripts/write-schema.ts
import { writeFileSync } from "node:fs";
import { toJSONSchema } from "zod/mini";
import { settingsSchema } from "../src/system/settings-schema.ts";

writeFileSync(
  new URL("../docs/thresh.schema.json", import.meta.url),
  `${JSON.stringify(toJSONSchema(settingsSchema), null, 2)}\n`,
);
