/** `thresh hook`: the portable command behind the hosts' hooks. */
import { Argument, type Command, Option } from "commander";
import { HOSTS, hostNamed } from "../hosts/list.ts";

export function addHookCommand(program: Command): void {
  const names = HOSTS.filter(({ runHook }) => runHook).map(({ name }) => name);
  program
    .command("hook")
    .description("Answer a host's hook on stdin. `thresh init` and the plugins set this up")
    .addArgument(new Argument("<host>", "the host that calls").choices(names))
    .addOption(new Option("--mod", "serve a plugin that holds this process open"))
    .action((name, flags) => hostNamed(name).runHook?.(flags));
}
