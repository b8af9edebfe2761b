import { test } from "vitest";
import { checkFault, loadFaults } from "../support/faults.ts";
import { needs } from "../support/thresh.ts";

test.for(loadFaults().filter(({ probes }) => probes.length > 0))("$name", async (fault, context) => {
  for (const probe of fault.probes) needs(context, ...probe);
  await checkFault(fault);
});
