/** The `fetch` for the SDK's HTTP transports, which keeps the numbers in requests and responses as they were written. */
import { disguiseNumbersInMessage, restoreNumbers } from "../exact-numbers.ts";

/** A blank line, in any of the three line endings that server-sent events allow. */
const EVENT_END = /(\n\r?\n|\r\r)/;

/** Holds text back until a message is whole: at the end of its event, or in a JSON body at the end of the body. */
function disguiseMessages(isEventStream: boolean): TransformStream<string, string> {
  let [pending, lastCharacters] = ["", ""];
  return new TransformStream({
    transform(text, output) {
      // Only the new text is searched, so that a large event is not read again with every chunk.
      const fresh = lastCharacters + text;
      pending += text;
      lastCharacters = fresh.slice(-2);
      if (!isEventStream || !EVENT_END.test(fresh)) return;
      const parts = pending.split(EVENT_END);
      pending = parts.pop() ?? "";
      output.enqueue(parts.map(disguiseNumbersInMessage).join(""));
    },
    flush: (output) => output.enqueue(disguiseNumbersInMessage(pending)),
  });
}

export async function fetchExactly(url: string | URL, init?: RequestInit): Promise<Response> {
  const body = typeof init?.body === "string" ? restoreNumbers(init.body) : init?.body;
  const response = await fetch(url, { ...init, body });
  if (!response.ok || !response.body) return response;
  const isEventStream = /text\/event-stream/i.test(response.headers.get("content-type") ?? "");
  const disguised = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(disguiseMessages(isEventStream))
    .pipeThrough(new TextEncoderStream());
  return new Response(disguised, response);
}
