// The server's calls. types.d.ts has the shapes of what they give.

/** @import { Fault } from "./types.js" */

export class Refusal extends Error {
  /** @param {number} status 0 if the server did not answer @param {string} message @param {Fault[]} faults */
  constructor(status, message, faults = []) {
    super(message);
    this.status = status;
    this.faults = faults;
  }
}

/**
 * @template T
 * @param {string} path
 * @param {object} [body] makes it a POST
 * @returns {Promise<T>}
 */
export async function call(path, body) {
  const post = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(`/api/${path}`, body ? post : {}).catch(() => null);
  if (!response)
    throw new Refusal(0, "The server is not answering. Your game is saved; start the server again.");
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw new Refusal(response.status, answer.error, answer.faults);
  return answer;
}

/**
 * Runs `work` now and again until `signal` aborts.
 * @param {AbortSignal} signal
 * @param {() => Promise<void>} work
 */
export async function poll(signal, work) {
  while (!signal.aborted) {
    await work();
    await new Promise((resolve) => setTimeout(resolve, document.hidden ? 2500 : 700));
  }
}
