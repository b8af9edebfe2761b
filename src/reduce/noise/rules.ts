/** Lines that tell nothing once they are past: progress, spinners and installers' chatter. One row a tool. */
import { anyAtStart, anyOf } from "../scan.ts";
import { isErrorLine } from "./salience.ts";

export interface NoiseRule {
  /** What a marker calls the lines. */
  name: string;
  pattern: RegExp;
}

const rule = (name: string, ...patterns: RegExp[]): NoiseRule => ({ name, pattern: anyOf(...patterns) });

/** Each has lines to drop and look-alikes to keep in test/reduce/noise-rules.test.ts. */
export const NOISE_RULES: readonly NoiseRule[] = [
  rule(
    "progress",
    /^[^|]{0,60}\d%\|[^|]*\| *[\d.]+\w*\/[\d.]+\w* \[[^\]]*\]\s*$/,
    /^\s*(?:[\w .:-]{0,40} )?\d+it \[[\d:]+, [^\]]*\]\s*$/,
    /^[\w .:/-]{0,50}(?:\d% ?)?[[|]?(?:[━╸╺█▉▊▋▌▍▎▏░▒▓]{8}[━╸╺█▉▊▋▌▍▎▏░▒▓ ]*|[#=]{3,}>?[ .-]*\]|[#=]*>[ .-]{3,}\]) ?[|\]]? *\(?\d[\d.]*(?: ?%|\/\d| ?[kMG]i?B)[\w .:/%()]*$/,
    /^[#=O -]{20,} +\d[\d.]*%$|^\s*[⠀-⣿◐◓◑◒](?: |$)/,
    /^\s*(?:Progress|Downloading|Uploading|Loading|Processing)[.: ]*\d[\d.]* ?%\s*$/,
  ),
  rule(
    "npm",
    /^npm (?:notice|timing|sill|verbose|http (?:fetch|cache) \w+ (?:200|304)|http cache|info)\b|^npm (?:error|ERR!) ?$/,
    /^\d+ packages? (?:are|is) looking for funding$|^ {2}run `npm fund` for details$/,
  ),
  rule(
    "deprecations",
    /^npm (?:warn|WARN) deprecated \S+@/,
    /^\s?WARN\s+deprecated \S+@/,
    /^warning \S.* > \S+@[\d.]+: /,
  ),
  rule("pnpm", /^Progress: resolved \d+, reused \d+/, /^\+{10,}-*$/, /^Downloading \S+@[\d.]+: [\d.]+ \w+\//),
  rule(
    "yarn",
    /^\[\d\/\d\] (?:\S+ +)?(?:Validating|Resolving|Fetching|Linking|Building) \w.*\.\.\.$/,
    /^➤ YN0000: [┌└]|^➤ YN0013: |^info (?:No lockfile found|(?:Direct|All) dependencies)/,
  ),
  rule(
    "pip",
    /^(?:Collecting [\w.[\],-]+(?:[<>=!~]\S*)?(?: \(from .*\))?$|Requirement already satisfied: |Looking in indexes: |Installing collected packages: )/,
    /^\s*(?:Downloading|Using cached) \S+ \([\d.]+ (?:[kMG]B|bytes)\)$|^ +Obtaining dependency information for /,
    /^ +(?:Installing (?:build|backend) dependencies|Getting requirements to build|Preparing (?:editable )?metadata|Building (?:wheel|editable) for|Checking if build backend).*(?:started|'done'|done)$/,
    /^ +(?:Created wheel for|Stored in directory:|Attempting uninstall:|Found existing installation:|Uninstalling \S+:$)|^\[notice\] /,
  ),
  rule(
    "uv",
    /^ ?Download(?:ing|ed) [\w.-]+ \([\d.]+[KMG]iB\)$|^ Download(?:ing|ed) [\w.-]+$/,
    /^Prepared \d+ packages? in /,
  ),
  rule(
    "cargo",
    /^ +(?:Compiling|Checking|Downloaded|Downloading|Fresh|Documenting|Adding) [\w-]+ v\d\S*(?: \(.*\))?$/,
    /^ +(?:Updating \S+ index|Downloading crates|Downloaded \d+ crates|Locking \d+ packages?|Blocking waiting for file lock)/,
    /^For more information about (?:this|an) error, try `rustc|^Some errors have detailed explanations|^warning: build failed, waiting/,
    /^warning: `[\w-]+` \(.*\) generated \d+ warnings?/,
  ),
  rule("go", /^go: (?:downloading|extracting|finding) \S+ (?:v\d|for package)/),
  rule(
    "apt",
    /^(?:Get|Hit|Ign):\d+ \S+:\/|^(?:Reading (?:package lists|state information)|Building dependency tree)\.\.\.(?: Done)?$/,
    /^(?:Selecting previously unselected package|Preparing to unpack|\(Reading database \.\.\.|debconf: (?:delaying|unable to init|falling back|\())/,
    /^(?:Unpacking|Setting up|Processing triggers for) \S+ \(\S+\)(?: over \(\S+\))? \.\.\.$|^Fetched [\d.,]+ \w+ in \d/,
    /^update-alternatives: using |^Need to get [\d.,]+ |^After this operation, /,
  ),
  rule(
    "conda",
    /^(?:Un)?[Ll]inking [\w.+-]+-[\w.+!]+-\w+$|^ {2}\+ [\w.-]+ +[\w.+!]+ +\w+ +\S+ +(?:\d+ ?[kMG]?B|Cached)$/,
    /^\S.{0,70} {3,}(?:[✔⧖] (?:Starting|Done \([\d.]+ sec\)))$|^ {2}Package +Version +Build +Channel +Size$/,
    /^(?:Collecting package metadata|Solving environment|(?:Preparing|Verifying|Executing) transaction).*done$/,
    /^ {4}[\w.+-]+ +\| +\w+ +[\d.]+ [KMG]?B\b|^ {2}[\w.-]+ +[\w/-]+::[\w.+-]+ *$|^[\w.+-]+ +\| [\d.]+ [KMG]B +\|.*% *$/,
  ),
  rule(
    "maven",
    /^(?:\[INFO\] )?Download(?:ing|ed) from [\w.-]+: |^Progress \(\d+\): /,
    /^\[(?:INFO|ERROR|WARNING)\] ?(?:-{10,}.*|--- \S+.* ---)?$|^\[INFO\] (?:Scanning for projects|Finished at|Total time|skip non existing|Copying \d|Nothing to compile|Changes detected|Using .* (?:encoding|provider))/,
    /^\[ERROR\] (?:-> \[Help \d\]|\[Help \d\] http|To see the full stack trace|Re-run Maven using|For more information about the errors)/,
  ),
  rule(
    "git",
    /^(?:remote: )?(?:(?:Enumerating|Counting|Compressing|Receiving|Writing|Unpacking) objects|Resolving deltas|Updating files): +\d/,
    /^(?:remote: )?Total \d+ \(delta \d+\)|^Delta compression using up to /,
  ),
  rule(
    "curl",
    /^ {2}% Total {4}% Received|^ +Dload +Upload +Total/,
    /^ *\d+ +[\d.]+[kMG]? +\d+ +[\d.]+[kMG]? +\d+ +[\d.]+[kMG]? +[\d.]+[kMG]? +[\d.]+[kMG]?(?:(?: +[\d-]+:[\d:-]{2,5}){1,3} +| {9,})[\d.]+[kMG]? *$/,
  ),
  rule("wget", /^ *\d+[KM](?: [.,]{1,10})+ +(?:\d+% +)?[\d.]+[KMG]?[ =][\d.hms]*$/, /^\S.{0,30} +\d+%\[[=> ]+\] /),
  rule(
    "docker",
    /^[\da-f]{12}: (?:Pulling fs layer|Waiting|Verifying Checksum|(?:Download|Pull) complete|Already exists)$/,
  ),
  rule(
    "django",
    /^(?:Creating|Destroying|Using existing|Preserving) test database for alias '|^Found \d+ test\(s\)\.$/,
    /^System check identified no issues \(\d+ silenced\)\.$/,
  ),
  rule("make", /^g?make(?:\[\d+\])?: (?:Entering|Leaving) directory /),
];

const ANY_NOISE = anyAtStart(NOISE_RULES.map((each) => each.pattern));

/** No rule's line is longer, which bounds what the patterns can cost. */
const MAX_NOISE_CHARACTERS = 500;

export function noiseRuleFor(text: string): NoiseRule | undefined {
  if (text.length > MAX_NOISE_CHARACTERS || !ANY_NOISE.test(text)) return undefined;
  const found = NOISE_RULES.find((each) => each.pattern.test(text));
  // A bar or a spinner carries whatever label its program gave it.
  return found?.name === "progress" && isErrorLine(text) ? undefined : found;
}
