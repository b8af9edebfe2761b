/** The process that runs the model: texts in, unit vectors out. It ends with its parent's channel. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Tokenizer } from "@huggingface/tokenizers";
import { messageOf } from "../../text/user-error.ts";
import { addOnPath, MODEL, modelPath, RUNTIME } from "./add-on.ts";
import type { EmbedAnswer, EmbedRequest } from "./embedder.ts";

/** The part of ONNX Runtime's interface that is used here. */
interface Runtime {
  Tensor: new (type: "int64", data: BigInt64Array, shape: number[]) => unknown;
  InferenceSession: {
    create(
      file: string,
      options: object,
    ): Promise<{ run(inputs: object): Promise<{ last_hidden_state: { data: Float32Array } }> }>;
  };
}

/** The length that the model was trained on. */
const MAX_TOKENS = 128;
const MAX_CHARACTERS = MAX_TOKENS * 8;

async function loadModel() {
  const runtime: Runtime = createRequire(addOnPath("runtime", "package.json"))(RUNTIME.name);
  const tokenizer = new Tokenizer(JSON.parse(readFileSync(modelPath(MODEL.tokenizer), "utf8")), {});
  // The model gets one thread, since it runs in the background beside the user's builds and tests.
  const session = await runtime.InferenceSession.create(modelPath(MODEL.weights), { intraOpNumThreads: 1 });

  // Texts go one at a time. The weights are quantised with a scale per run, so a batch would change each vector.
  return async (text: string): Promise<Float32Array> => {
    const ids: number[] = tokenizer.encode(text.slice(0, MAX_CHARACTERS)).ids;
    ids.splice(MAX_TOKENS - 1, ids.length - MAX_TOKENS);
    const tensorOf = (convert: (id: number) => bigint) =>
      new runtime.Tensor("int64", BigInt64Array.from(ids, convert), [1, ids.length]);
    const inputs = {
      input_ids: tensorOf(BigInt),
      attention_mask: tensorOf(() => 1n),
      token_type_ids: tensorOf(() => 0n),
    };
    const { data } = (await session.run(inputs)).last_hidden_state;
    const sum = new Float32Array(MODEL.dimensions);
    for (let at = 0; at < data.length; at++) (sum[at % MODEL.dimensions] as number) += data[at] as number;
    const length = Math.hypot(...sum);
    return sum.map((value) => value / length);
  };
}

let model: ReturnType<typeof loadModel> | undefined;

async function answer({ id, texts }: EmbedRequest): Promise<EmbedAnswer> {
  try {
    model ??= loadModel();
    const embed = await model;
    const vectors: Float32Array[] = [];
    for (const text of texts) vectors.push(await embed(text));
    return { id, vectors };
  } catch (error) {
    return { id, error: messageOf(error).split("\n")[0] ?? "" };
  }
}

process.on("disconnect", () => process.exit());
process.on("message", async (request: EmbedRequest) => process.send?.(await answer(request), () => {}));
