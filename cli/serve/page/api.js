// The server's calls, and the shapes of what they give.

/**
 * @typedef {{ id: number, label: string, details: string, svg: string }} Card
 * @typedef {{ name: string, owner: string | null, visible: "none" | "owner" | "all", stacked: boolean,
 *   keep_places: boolean, cards: (Card | null)[] }} Zone
 * @typedef {{ name: string, player: string, score: number, stats: string[] }} Seat
 * @typedef {{ prompt: string, min: number, max: number, options: { label: string, card: number | null }[] }} Question
 * @typedef {{ severity: string, message: string, file: string | null, line: number | null, rendered: string }} Fault
 * @typedef {{ kind: string, text: string }} Line
 * @typedef {{ id: string, game: { id: string, name: string, about: string, help: string }, seed: number,
 *   step: string, seat: string, turn: number, on_turn: string, seats: Seat[], stats: string[], zones: Zone[],
 *   question: Question | null, is_waiting: boolean, can_undo: boolean, winners: string[] | null,
 *   fault: Fault | null, log: Line[], log_length: number, refusal?: string, hint?: number[] }} Screen
 * @typedef {{ step: string, has_new_content: boolean, faults: Fault[] }} Status
 * @typedef {string | number | boolean} Scalar
 * @typedef {{ name: string, about: string, default: Scalar, min: number | null, max: number | null,
 *   one_of: Scalar[] }} Option
 * @typedef {{ id: string, name: string, about: string, help: string, seats: string[], min_seats: number,
 *   players: string[], options: Option[] }} Game
 * @typedef {{ id: string, version: string | null, faults: Fault[], game: Game | null }} Listing
 */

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
