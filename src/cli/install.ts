/** `thresh init`, `uninstall` and `doctor`. */
import { Argument, type Command } from "commander";
import { HOST_NAMES, HOSTS, hostNamed } from "../hosts/list.ts";
import { rootOption } from "./options.ts";

function addSetupCommand(program: Command, name: string, description: string, host: Argument): Command {
  return program
    .command(name)
    .description(description)
    .addArgument(host.choices(HOST_NAMES))
    .option("--global", "for every project, not only this one")
    .option("--dry-run", "say what would change, and write nothing");
}

export function addInstallCommands(program: Command): void {
  addSetupCommand(
    program,
    "init",
    "Set Thresh up in a host",
    new Argument("[host]", "the agent's program (default: each one in use)"),
  )
    .option("-y, --yes", "with no host, make the changes without asking")
    .option("--search", "add code_search")
    .option("--no-search", "take code_search out again")
    .option("--exec", "offer the tools that run commands, where they would be off")
    .option("--no-exec", "leave out the tools that run commands")
    .addOption(rootOption())
    .action(async (host, flags) => {
      if (!host) return (await import("../hosts/install/setup-all.ts")).initHostsInUse(flags);
      const { initHost } = await import("../hosts/install/setup.ts");
      console.log((await initHost(hostNamed(host), flags)).join("\n"));
    });
  addSetupCommand(
    program,
    "uninstall",
    "Take Thresh out of a host",
    new Argument("<host>", "the agent's program"),
  ).action(async (host, flags) => {
    const { uninstallHost } = await import("../hosts/install/setup.ts");
    console.log((await uninstallHost(hostNamed(host), flags)).join("\n"));
  });
  program
    .command("doctor")
    .description("Check the setup, start the server, and say which hook is at work")
    .addArgument(new Argument("[host]", "check only this one").choices(HOST_NAMES))
    .action(async (host) => {
      const { diagnose } = await import("../hosts/install/doctor.ts");
      const findings = await diagnose(host ? [hostNamed(host)] : HOSTS);
      console.log(findings.map(({ level, text }) => `${level.padEnd(4)}  ${text}`).join("\n"));
      if (findings.some(({ level }) => level === "FAIL")) process.exitCode = 1;
    });
}
