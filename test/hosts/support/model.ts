// A scripted model on loopback. It speaks OpenAI's chat completions and Anthropic's messages.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

function openAiEvents(call, id, usage) {
  const toolCall = {
    index: 0,
    id,
    type: "function",
    function: { name: call?.tool, arguments: JSON.stringify(call?.args ?? {}) },
  };
  const delta = { role: "assistant", ...(call ? { tool_calls: [toolCall] } : { content: "## Objective\ndone" }) };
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
  const last = chunk({ delta: {}, finish_reason: call ? "tool_calls" : "stop" }, { usage: counted });
  return [...[chunk({ delta }), last].map((each) => `data: ${JSON.stringify(each)}`), "data: [DONE]"];
}

function anthropicEvents(call, id, usage, model) {
  const counted = {
    input_tokens: usage.prompt - usage.cached,
    cache_read_input_tokens: usage.cached,
    output_tokens: 10,
  };
  const block = call ? { type: "tool_use", id, name: call.tool, input: {} } : { type: "text", text: "" };
  const delta = call
    ? { type: "input_json_delta", partial_json: JSON.stringify(call.args ?? {}) }
    : { type: "text_delta", text: "done" };
  return [
    {
      type: "message_start",
      message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage: counted },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage: counted },
    { type: "message_stop" },
  ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}`);
}

/**
 * Each turn is `{ tool, args, prompt?, cached? }`, or a function of the request that gives one; after the last the
 * model says "done". `prompt` and `cached` are the usage to report. `requests` collects the agent's requests.
 */
export async function startModel(turns) {
  const requests = [];
  let answers = 0;
  const server = createServer(async (request, response) => {
    const path = request.url.split("?")[0];
    if (request.method !== "POST" || !/\/(?:chat\/completions|messages)$/.test(path))
      return response.writeHead(404).end("{}");
    const body = await json(request);
    // A request without tools asks for a title or a summary. OpenCode 2 offers its tools for a summary too.
    const isSummary =
      body.messages.at(-1).role === "user" && /MUST summarize/.test(JSON.stringify(body.messages.at(-1)));
    const turn = body.tools?.length > 0 && !isSummary ? turns[requests.push(body) - 1] : undefined;
    const call = typeof turn === "function" ? turn(body) : turn;
    const usage = { prompt: call?.prompt ?? 100, cached: call?.cached ?? 0 };
    const events = (path.endsWith("messages") ? anthropicEvents : openAiEvents)(
      call?.tool && call,
      `call_${++answers}`,
      usage,
      body.model,
    );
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
