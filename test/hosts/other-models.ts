// A scripted model on loopback for the two APIs that support/model.ts does not speak: OpenAI's responses, and Gemini's.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

function responsesEvents(call, id) {
  const item = call
    ? {
        type: "function_call",
        call_id: id,
        namespace: call.namespace,
        name: call.tool,
        arguments: JSON.stringify(call.args),
      }
    : { type: "message", role: "assistant", id, content: [{ type: "output_text", text: "done" }] };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    {
      type: "response.completed",
      response: { id, usage: { input_tokens: 100, output_tokens: 10, total_tokens: 110 } },
    },
  ];
}

function geminiEvents(call) {
  const part = call ? { functionCall: { name: call.tool, args: call.args } } : { text: "done" };
  const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }], usageMetadata }];
}

/** As `startModel`: each turn is `{ tool, args }`, and `requests` collects what the agent sent. */
export async function startOtherModel(turns) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const [, api] = /(\/responses|:streamGenerateContent)(\?|$)/.exec(request.url) ?? [];
    if (request.method !== "POST" || !api) return response.writeHead(404).end("{}");
    const count = requests.push(await json(request));
    const events = (api === "/responses" ? responsesEvents : geminiEvents)(turns[count - 1], `call_${count}`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close: () => server.close().closeAllConnections(),
  };
}
