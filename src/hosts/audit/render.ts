/** Words the report of `thresh tools` for a terminal. */
import { formatCount, plural } from "../../text/words.ts";
import { hostNamed } from "../list.ts";
import { printable } from "./measure.ts";
import { type AuditReport, type DefinitionCost, type HostReport, type ServerReport, sum } from "./report.ts";

const BAR_WIDTH = 30;
const SHOWN_TOOLS = 5;

const percent = (share: number) => `${Math.round(share * 100)}%`;
const indent = (text: string) => text.split("\n").map((line) => `    ${line}`);

function bar({ tokens, descriptionTokens }: DefinitionCost, fullTokens: number): string {
  const cells = (count: number) => Math.round((count / fullTokens) * BAR_WIDTH);
  return tokens === 0 ? "" : "░".repeat(cells(descriptionTokens)).padEnd(Math.max(1, cells(tokens)), "█");
}

function table(servers: ServerReport[], showsAll: boolean): string[] {
  const fullTokens = Math.max(...servers.map(({ tokens }) => tokens));
  const row = (label: string, cost: DefinitionCost) => [
    printable(label),
    ...[cost.tokens, cost.descriptionTokens, cost.schemaTokens].map(formatCount),
    bar(cost, fullTokens),
  ];
  const rows = servers.flatMap((server) => {
    const shown =
      showsAll || server.tools.length <= SHOWN_TOOLS + 1 ? server.tools : server.tools.slice(0, SHOWN_TOOLS);
    const rest = server.tools.slice(shown.length);
    const others = {
      tokens: sum(rest, (tool) => tool.tokens),
      descriptionTokens: sum(rest, (tool) => tool.descriptionTokens),
      schemaTokens: sum(rest, (tool) => tool.schemaTokens),
    };
    return [
      row(`${server.name} (${plural(server.tools.length, "tool")})`, server),
      ...shown.map((tool) => row(`  ${tool.name}`, tool)),
      ...(rest.length > 0 ? [row(`  ${rest.length} more (--all)`, others)] : []),
    ];
  });
  const width = Math.max(...rows.map(([label = ""]) => label.length));
  return [["", "tokens", "descr.", "schema", "░ description  █ schema"], ...rows].map(([label = "", ...cells]) => {
    const figures = cells.slice(0, -1).map((cell) => cell.padStart(8));
    return `  ${label.padEnd(width)}${figures.join("")}  ${cells.at(-1)}`.trimEnd();
  });
}

function hostSection(
  { host, tokens, toolCount, greenZoneShare }: HostReport,
  report: AuditReport,
  showsAll: boolean,
  remark?: string,
) {
  const servers = report.servers.filter((server) => server.host === host);
  const measured = servers.filter(({ status }) => status === "measured");
  const title = host ? hostNamed(host).title : servers[0]?.file;
  const zone = `${percent(greenZoneShare)} of the GREEN zone (${formatCount(report.greenZoneTokens)})`;
  const instructions = sum(measured, (server) => server.instructionTokens);
  return [
    measured.length > 0
      ? `${title}: ${plural(toolCount, "tool")}, ${formatCount(tokens)} tokens on every turn, ${zone}`
      : `${title}: nothing measured`,
    ...(measured.length > 0 ? table(measured, showsAll) : []),
    ...servers.flatMap(({ name, reason }) => (reason ? [`  ${name}: not measured: ${reason}`] : [])),
    ...(instructions > 0 ? [`  The servers' instructions add ${formatCount(instructions)} tokens.`] : []),
    ...(remark && measured.length > 0 ? [`  ${remark}`] : []),
    "",
  ];
}

function proxySection({ proxy }: AuditReport): string[] {
  if (!proxy) return [];
  const { servers, directTokens, tokens, savedTokens, configFile, variables } = proxy;
  const costs = `Behind thresh proxy, ${plural(servers.length, "server")} would cost ${formatCount(tokens)} tokens in place of ${formatCount(directTokens)}`;
  if (savedTokens <= 0 && !proxy.isWritten) return [`${costs}, so it would save nothing here.`];
  const config = [
    `Save this as ${configFile}, or run this again with --write FILE:`,
    ...indent(
      JSON.stringify(proxy.config, null, 2).replace(/\[\n[^\]]*?\n\s*\]/g, (list) => list.replace(/\n\s*/g, " ")),
    ),
    ...(variables.length > 0
      ? [`Secrets are not printed. Set ${variables.join(", ")} for the proxy, or use --write, which keeps them.`]
      : []),
  ];
  return [
    `${costs}, saving ${formatCount(savedTokens)} (${percent(savedTokens / directTokens)}) on every turn.`,
    "It adds a round trip to look a tool up, and the host's per-tool rules no longer see those tools.",
    ...(proxy.isWritten ? [`Wrote its config to ${configFile}.`] : config),
    `Then replace ${servers.join(", ")} in the host's config with:`,
    ...indent(proxy.hostEntry),
  ];
}

/** `remarks` has what is to be said under a host's figures, by its name. */
export function renderAudit(
  report: AuditReport,
  showsAll: boolean,
  remarks: Map<string | undefined, string | undefined>,
): string {
  const { hosts, problems, costliest } = report;
  const where = hosts.length > 1 && costliest?.host ? ` in ${hostNamed(costliest.host).title}` : "";
  const lines = [
    ...problems.flatMap((problem) => [`Skipped: ${problem}`, ""]),
    ...(hosts.length === 0
      ? ["No MCP servers were found in the hosts' configs. To name a file, add --config FILE."]
      : []),
    ...hosts.flatMap((host) => hostSection(host, report, showsAll, remarks.get(host.host))),
    ...(costliest
      ? [
          "Counts are o200k_base tokens, an estimate for models with another tokenizer.",
          "",
          `The costliest server${where} is ${costliest.server} (${formatCount(costliest.tokens)} tokens).`,
          ...costliest.snippets.flatMap(({ purpose, text }) => [purpose, ...(text ? indent(text) : [])]),
          "",
        ]
      : []),
    ...proxySection(report),
  ];
  return lines.map(printable).join("\n").trimEnd();
}
