/** Lines that tell nothing once they are past: progress, spinners, and the steps of installers and builds. One row a tool. */
import { anyAtStart, anyOf, compileOnce } from "../scan.ts";
import { isErrorLine } from "./salience.ts";

export interface NoiseRule {
  /** What a marker calls the lines. */
  name: string;
  pattern: RegExp;
  /** How many of an output's first and last matching lines stay, as examples. */
  examples?: { first: number; last: number };
  /** It is tried on lines of any length, so its pattern must take linear time. */
  hasLongLines?: boolean;
}

const rule = (name: string, ...patterns: RegExp[]): NoiseRule => ({ name, pattern: anyOf(...patterns) });

/** Each has lines to drop and look-alikes to keep in test/reduce/noise-rules.test.ts. */
export const NOISE_RULES: readonly NoiseRule[] = [
  // A bar alone may be a chart. These also have a rate, a time, an arrowhead or a word for work under way.
  rule(
    "progress",
    /^[^|]{0,60}\d%\|[^|]*\| *[\d.]+\w*\/[\d.]+\w* \[[^\]=]*\]\s*$/,
    /^\s*(?:[\w .:-]{0,40} )?\d+it \[[\d:]+, [^\]=]*\]\s*$/,
    /^[\w .:/-]{0,50}(?:\d% ?)?[[|]?[━╸╺█▉▊▋▌▍▎▏░▒▓#=][━╸╺█▉▊▋▌▍▎▏░▒▓#=> .-]{7,}[|\]]? *\(?\d[\d.]*(?: ?%|\/[\d.]+| ?[kMG]i?B)[\w ./%()?]*\b(?:eta|ETA|\d:\d\d:\d\d)\b[\w .:/()-]*$/,
    /^ *(?:(?:Progress|(?:Down|Up)?[Ll]oading|Processing|Building|Installing|Extracting|Fetching)\b[\w .:/-]{0,40})?(?:\d+% ?)?\[(?:[#=]*>[ .-]*|={10,})\] *\(?\d[\d.]*(?: ?%|\/\d| ?[kMG]i?B)[\w .:/%()]*$/,
    /^ *(?:Progress|(?:Down|Up)?[Ll]oading|Extracting|Fetching)[━╸╺█▉▊▋▌▍▎▏░▒▓#=[\]|.: -]*\d[\d.]* ?%\s*$/,
    /^#[#=O -]{65,} \d+\.\d%$|^\s*[⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏⣾⣽⣻⢿⡿⣟⣯⣷◐◓◑◒](?: [A-Za-z]|\s*$)/,
  ),
  rule(
    "npm",
    /^npm notice(?: (?:New \w+ version of npm|Changelog: |To update run: |Run .*to update)|\s*$)/,
    /^npm (?:timing|sill|verbose|http (?:fetch|cache) \w+ (?:200|304)|http cache|info)\b|^npm (?:error|ERR!) ?$/,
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
    /^ +(?:Created wheel for|Stored in directory:|Attempting uninstall:|Found existing installation:|Uninstalling \S+:$)|^\[notice\] (?:A new release of pip|To update, run)/,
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
    /^\[INFO\] (?:-+(?:< \S+ >|\[ [\w-]+ \])-+$|Reactor Build Order:|\S.{0,60} {3,}\[(?:pom|jar|war|ear|bundle|maven-plugin)\]$| {2}from \S*pom\.xml$)/,
    /^\[INFO\] (?:No sources to compile|Compiling \d+ source files? |Recompiling the module|Deleting \S+target$)/,
    /^\[ERROR\] (?:-> \[Help \d\]|\[Help \d\] http|To see the full stack trace|Re-run Maven using|For more information about the errors)/,
  ),
  {
    ...rule("encoding warnings", /^\[WARNING\] .* i\.e\. build is platform dependent!$/),
    examples: { first: 1, last: 0 },
  },
  rule(
    "gradle",
    /^> Task :\S+ (?:UP-TO-DATE|NO-SOURCE|FROM-CACHE|SKIPPED)$|^> Task \S*:(?:classes|testClasses|process\w*Resources)$/,
    /^Starting a Gradle Daemon|^To honour the JVM settings for this build|^Daemon will be stopped at the end|^Consider enabling configuration cache/,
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
  rule(
    "make",
    /^g?make(?:\[\d+\])?: (?:(?:Entering|Leaving) directory |Nothing to be done for '\S+-am')/,
    // With -k, CMake's own makefiles pass a failure on twice for each target.
    /^g?make\[\d+\]: (?:Target 'CMakeFiles\/\S+' not remade because of errors\.|\*\*\* \[CMakeFiles\/Makefile2:\d+: \S+\] Error 2)$/,
  ),
  rule(
    "build steps",
    /^\[ *(?:\d+%|\d+\/\d+)\] (?:Building|Compiling) \S+ object \S.*\.o(?:bj)?$/,
    /^ {2}(?:CC|CXX|AS|HOSTCC|FC)(?: \[M\])? {2,}\S+\.l?o$/,
    /^(?:Scanning|Consolidate compiler generated) dependencies of target \S+$/,
    /^(?:Compiling|CC|CXX|\[(?:CC|CXX)\]) +\S+\.(?:c|cc|cpp|cxx|o)(?: ?\.\.\.)?$/,
  ),
  // A build's last targets are its programs.
  {
    ...rule(
      "built targets",
      /^\[ *(?:\d+%|\d+\/\d+)\] (?:Built target \S+|Linking \w+ (?:static|shared) library \S+)$/,
    ),
    examples: { first: 4, last: 8 },
  },
  // The example shows the flags.
  {
    ...rule(
      "compile commands",
      /^(?:libtool: compile: +|ccache )?(?:\S*[/-])?(?:cc|gcc|[cg]\+\+|clang(?:\+\+)?|gfortran)(?:-\d+)? (?=(?:.* )?-c )(?=.*\.(?:c|cc|cpp|cxx|m|mm|[sS]|f\d*)\b)/,
      /^ +Running `\S*rustc(?:\.exe)? --crate-name /,
    ),
    examples: { first: 1, last: 0 },
    hasLongLines: true,
  },
  rule(
    "cmake",
    /^-- (?:Detecting \w+ compile(?:r ABI info| features)|Check for working \w+ compiler: \S+)(?: - (?:done|skipped|works))?$/,
    /^-- (?:Looking for \S+(?: in \S+)?|Performing Test \w+|Check size of [\w *]+)(?: - (?:found|Success|done))?$/,
    /^-- (?:Configuring|Generating) done(?: \([\d.]+s\))?$|^-- Up-to-date: /,
  ),
  rule(
    "meson",
    /^(?:The Meson build system$|Build type: native build$|Host machine cpu(?: family)?: \w+$|\S+ linker for the host machine: )/,
    /^Found ninja-[\d.]+ at |^INFO: (?:autodetecting backend|calculating backend command)/,
  ),
  rule(
    "setuptools",
    /^running (?:egg_info|sdist|bdist_\w+|build_(?:py|ext|scripts)|install_(?:lib|egg_info|scripts))$/,
    /^(?:copying \S+ -> |creating |removing |installing to )build\/\S+$|^adding '\S+(?:\.pyi?|\.dist-info\/\S+)'$/,
    /^(?:writing|reading|creating|Copying) .*\.egg-info\b\S*$/,
  ),
  rule(
    "tsc",
    /^\[?[\d:]{7,8}(?:\s[AP]M)?(?:\]| -) (?:Project '.+' is (?:out of|up to) date|Projects in this build:|Updating (?:unchanged )?output timestamps)/,
    /^ {4}\* \S*tsconfig[\w.]*\.json$/,
  ),
  rule("vite", /^(?:transforming|rendering chunks|computing gzip size)(?: \(\d+\))?\.\.\.$/),
  rule(
    "webpack",
    /^ *(?:(?:runtime|cacheable|orphan|javascript|asset|json) )?modules (?:by \w+ \S+ )?[\d.]+ (?:bytes|[KM]iB)\b/,
    /^ *\S.* [\d.]+ (?:bytes|[KM]iB)(?: \[(?:built|code generated|cached|optional)\])+$|^ *\+ \d+ modules?$/,
  ),
  rule("Node's frames", /^ {2,}at (?:async )?(?:\S.{0,100} \()?node:internal\/[\w/]+:\d+:\d+\)?$/),
  // Bundlers sort their files by size, so the examples hold the largest.
  {
    ...rule(
      "bundled files",
      /^\S+\.\w+ +[\d,]+\.\d\d kB(?: │ (?:gzip|map): +[\d,.]+ kB)+$/,
      /^ *asset \S+ [\d.]+ (?:bytes|[KM]iB) \[(?:emitted|compared for emit)\](?!.*\[big\])/,
      /^ {2}\S+\.(?:[cm]?js|css|map) +[\d.]+(?:kb|b )$/,
    ),
    examples: { first: 3, last: 3 },
  },
];

/** One pattern for all rules, with a named group for each. A hook is too short-lived to compile them one by one. */
const anyNoise = compileOnce(
  anyAtStart(NOISE_RULES.map(({ pattern }, index) => new RegExp(`(?<rule${index}>${pattern.source})`))),
);

/** A longer line is noise only by a rule that says so, which bounds what the patterns can cost. */
const MAX_NOISE_CHARACTERS = 500;

export function noiseRuleFor(text: string): NoiseRule | undefined {
  if (text.length > MAX_NOISE_CHARACTERS)
    return NOISE_RULES.find((each) => each.hasLongLines && each.pattern.test(text));
  const groups = anyNoise().exec(text)?.groups;
  const found = groups && NOISE_RULES[Object.values(groups).findIndex((match) => match !== undefined)];
  // A bar or a spinner carries whatever label its program gave it, and that may be an error.
  return found?.name === "progress" && isErrorLine(text) ? undefined : found;
}
