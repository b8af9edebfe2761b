import { test } from "vitest";
import { checkFault, loadFaults } from "./support/faults.ts";

test.for(loadFaults().filter(({ probes }) => probes.length === 0))("$name", checkFault);
