/** The way in for all command output: a table that picks its reducer from the parts of the command. */
import { areOnlyEchoes, type CommandPart, isChosenOutput, reachesUs } from "../command/model.ts";
import { parseCommand } from "../command/parse.ts";
import { followSavedOutput } from "../command/saved-output.ts";
import { type Line, streamLines } from "../text/lines.ts";
import { reduceSections } from "./compound/reduce-sections.ts";
import { mayRunTests } from "./compound/split-around-runs.ts";
import type { OutputContext, ReadOutput, ReducedOutput } from "./context.ts";
import { fitData, reduceData } from "./data.ts";
import { looksLikeMarkdown } from "./data-formats.ts";
import { reducePatch } from "./diff/printed-patch.ts";
import { readScreenLines } from "./noise/log.ts";

interface CommandOutput {
  read: ReadOutput;
  context: OutputContext;
  parts: readonly CommandPart[];
  /** The parts that print to the agent. */
  printing: readonly CommandPart[];
  /** The output as a terminal would show it. It is read on first use, since data never needs it. */
  lines(): readonly Line[];
}

interface OutputReducer {
  name: string;
  applies(output: CommandOutput): boolean;
  reduce(output: CommandOutput): ReducedOutput;
}

/** Lines that the agent picked from a test run stay as they are, but `test_compress` must still give a verdict. */
function isOnlyChosenLines({ printing, context }: CommandOutput): boolean {
  return (
    !areOnlyEchoes(printing) && printing.every(isChosenOutput) && !(context.expectsTests && printing.some(mayRunTests))
  );
}

const asData = ({ read, context }: CommandOutput) => ({ reduction: reduceData(read(), context) });

/** The first row that applies reduces the output. */
const OUTPUT_REDUCERS: readonly OutputReducer[] = [
  {
    name: "patch",
    applies: (output) => isOnlyChosenLines(output) && output.printing.some((part) => part.role === "patch"),
    reduce(output) {
      const spans = reducePatch(streamLines(output.read()), output.context.command ?? "");
      return spans ? { reduction: fitData(spans, output.context) } : asData(output);
    },
  },
  { name: "data", applies: isOnlyChosenLines, reduce: asData },
  {
    // The test runs and compiler errors that a document quotes are no output of this command.
    name: "document",
    applies: ({ printing, context, lines }) =>
      context.exitCode === 0 &&
      !context.expectsTests &&
      printing.every((part) => part.role === "unknown" || isChosenOutput(part)) &&
      looksLikeMarkdown(lines()),
    reduce: asData,
  },
  {
    name: "sections",
    applies: () => true,
    reduce: ({ lines, parts, read, context }) => reduceSections(lines(), parts, read, context),
  },
];

export function reduceOutput(read: ReadOutput, context: OutputContext): ReducedOutput {
  const parts = followSavedOutput(parseCommand(context.command));
  let screenLines: readonly Line[] | undefined;
  const lines = () => {
    screenLines ??= readScreenLines(read());
    return screenLines;
  };
  const output = { read, context, parts, printing: parts.filter(reachesUs), lines };
  return (OUTPUT_REDUCERS.find((reducer) => reducer.applies(output)) as OutputReducer).reduce(output);
}
