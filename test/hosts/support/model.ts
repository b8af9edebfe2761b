// A scripted model on loopback. It speaks OpenAI's chat completions and Anthropic's messages.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

function openAiEvents({ calls, id, usage }) {
  const toolCalls = calls.map((call, index) => ({
    index,
    id: call.id,
    type: "function",
    function: { name: call.tool, arguments: JSON.stringify(call.args ?? {}) },
  }));
  const delta = {
    role: "assistant",
    ...(calls.length ? { tool_calls: toolCalls } : { content: "## Objective\ndone" }),
  };
  const chunk = (choice, rest) => ({
    id,
    object: "chat.completion.chunk",
    choices: [{ index: 0, ...choice }],
    ...rest,
  });
  const counted = {
    prompt_tokens: usage.prompt,
    completion_tokens: 10,
    total_tokens: usage.prompt + 10,
    prompt_tokens_details: { cached_tokens: usage.cached },
  };
  const last = chunk({ delta: {}, finish_reason: calls.length ? "tool_calls" : "stop" }, { usage: counted });
  return [...[chunk({ delta }), last].map((each) => `data: ${JSON.stringify(each)}`), "data: [DONE]"];
}

function anthropicEvents({ calls, id, usage, model, thinks }) {
  const counted = {
    input_tokens: usage.prompt - usage.cached,
    cache_read_input_tokens: usage.cached,
    output_tokens: 10,
  };
  const thinking = [
    { type: "thinking", thinking: "", signature: "" },
    { type: "thinking_delta", thinking: "Let me think." },
    { type: "signature_delta", signature: `signed-${id}` },
  ];
  const uses = calls.map((call) => [
    { type: "tool_use", id: call.id, name: call.tool, input: {} },
    { type: "input_json_delta", partial_json: JSON.stringify(call.args ?? {}) },
  ]);
  const text = [
    { type: "text", text: "" },
    { type: "text_delta", text: "done" },
  ];
  const blocks = [...(thinks ? [thinking] : []), ...(calls.length ? uses : [text])];
  return [
    {
      type: "message_start",
      message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage: counted },
    },
    ...blocks.flatMap(([block, ...deltas], index) => [
      { type: "content_block_start", index, content_block: block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: calls.length ? "tool_use" : "end_turn" }, usage: counted },
    { type: "message_stop" },
  ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}`);
}

/** Ids go on counting from one run to the next, so that those of a resumed conversation stay distinct. */
let answers = 0;

/** A request without tools asks for a title or a summary. Some hosts offer their tools for a summary too. */
function isForAgent({ tools, messages }) {
  const last = messages.findLast(({ role }) => role !== "system");
  const asksForSummary = /MUST summarize|create a detailed summary/.test(JSON.stringify(last));
  return tools?.length > 0 && !(last.role === "user" && asksForSummary);
}

/**
 * Each turn is `{ tool, args }` or `{ batch: [{ tool, args }] }`, or a function of the request that gives one. An empty
 * turn, and any after the last, says "done". A turn's `prompt` and `cached` are the usage to report, and with `thinks`
 * it starts with signed thinking. `requests` collects the agent's requests.
 */
export async function startModel(turns) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const path = request.url.split("?")[0];
    if (request.method !== "POST" || !/\/(?:chat\/completions|messages)$/.test(path))
      return response.writeHead(404).end("{}");
    const body = await json(request);
    const scripted = isForAgent(body) ? turns[requests.push(body) - 1] : undefined;
    const turn = (typeof scripted === "function" ? await scripted(body) : scripted) ?? {};
    const id = `call_${++answers}`;
    const calls = (turn.batch ?? (turn.tool ? [turn] : [])).map((call, index) => ({ ...call, id: `${id}_${index}` }));
    const usage = { prompt: turn.prompt ?? 100, cached: turn.cached ?? 0 };
    const answer = { calls, id, usage, model: body.model, thinks: turn.thinks };
    const events = (path.endsWith("messages") ? anthropicEvents : openAiEvents)(answer);
    response.writeHead(200, { "content-type": "text/event-stream" }).end(`${events.join("\n\n")}\n\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close: () => server.close().closeAllConnections(),
  };
}

const textOf = (content) => (typeof content === "string" ? content : content.map((block) => block.text).join("\n"));

/** The tool results in a request, as the model received them. */
export function resultsIn({ messages }) {
  return messages.flatMap(({ role, content }) => {
    if (role === "tool") return textOf(content);
    return Array.isArray(content)
      ? content.filter((block) => block.type === "tool_result").map((block) => textOf(block.content))
      : [];
  });
}
