/** `thresh init`, `uninstall` and `doctor`. */
import { Argument, type Command } from "commander";
import { HOST_NAMES } from "../system/host-names.ts";
import { rootOption } from "./options.ts";

function addSetupCommand(program: Command, name: "init" | "uninstall", description: string): Command {
  return program
    .command(name)
    .description(description)
    .addArgument(new Argument("<host>", "the agent's program").choices(HOST_NAMES))
    .option("--global", "for every project, not only this one")
    .option("--dry-run", "say what would change, and write nothing")
    .action(async (host, flags) => {
      const setup = await import("../hosts/install/setup.ts");
      console.log(setup[name](host, flags).join("\n"));
    });
}

export function addInstallCommands(program: Command): void {
  addSetupCommand(program, "init", "Set Thresh up in a host")
    .option("--search", "add code_search")
    .option("--exec", "offer the tools that run commands, where they would be off")
    .option("--no-exec", "leave out the tools that run commands")
    .addOption(rootOption());
  addSetupCommand(program, "uninstall", "Take Thresh out of a host");
  program
    .command("doctor")
    .description("Check the setup, start the server, and say when the guard last fired")
    .addArgument(new Argument("[host]", "check only this one").choices(HOST_NAMES))
    .action(async (host) => {
      const { diagnose } = await import("../hosts/install/doctor.ts");
      const findings = await diagnose(host && [host]);
      console.log(findings.map(({ level, text }) => `${level.padEnd(4)}  ${text}`).join("\n"));
      if (findings.some(({ level }) => level === "FAIL")) process.exitCode = 1;
    });
}
