// Answers the page's calls in an exported page: from the engine in its worker, and from the saved games.

import { Refusal, setBackend } from "./api.js";
import { byId } from "./dom.js";
import * as games from "./saved-games.js";

/** @import { Request } from "./api.js" */

/** @typedef {{ status: number, body: any, save: games.Save | null, goes_on: boolean, error?: string, crash?: string }} Answer */

const GAMES_A_PAGE = 30;
const UNSAVED =
  "This browser does not let the page save, so a reload would lose this game. Download it before you leave.";

/** @param {string} id of the element that holds it, packed */
function unpack(id) {
  const text = atob(byId(id).textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

const files = Promise.all(["worker", "engine", "edition"].map(unpack));
/** @type {Worker | null} */
let worker = null;
/** The game that the engine has open. */
let openId = "";
/** The engine does one thing at a time. @type {Promise<unknown>} */
let queue = Promise.resolve();

/** @param {object} message @returns {Promise<Answer>} */
async function send(message) {
  /** @type {Answer} */
  const answer = await new Promise((resolve) => {
    const onerror = (/** @type {ErrorEvent} */ event) =>
      resolve(/** @type {Answer} */ ({ crash: event.message ?? "it could not start" }));
    Object.assign(worker ?? {}, {
      onmessage: (/** @type {MessageEvent} */ { data }) => resolve(data),
      onerror,
    });
    worker?.postMessage(message);
  });
  if (!answer.crash && !answer.error) return answer;
  worker?.terminate();
  [worker, openId] = [null, ""];
  throw new Refusal(
    422,
    `The game's engine stopped: ${answer.crash ?? answer.error}. Every move up to this one is kept.`,
  );
}

/** A move is stored before a bot thinks about it, and before it is shown. @param {string} path @param {Request} request @returns {Promise<any>} */
async function ask(path, { body, token }) {
  if (!worker) {
    const [source, engine, edition] = await files;
    worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
    await send({ engine, edition });
  }
  const [high, low] = crypto.getRandomValues(new Uint32Array(2));
  const answer = await send({ path, body, token, now: Date.now(), random: (high >>> 11) * 2 ** 32 + low });
  if (answer.save) openId = answer.save.summary.id;
  if (answer.save && !(await games.store(answer.save))) {
    worker.terminate();
    [worker, openId] = [null, ""];
    throw new Refusal(409, "this game has gone on in another tab");
  }
  if (answer.goes_on) return ask("think", {});
  if (answer.status !== 200) throw new Refusal(answer.status, answer.body.error, answer.body.faults);
  return answer.body;
}

/** @param {string} path @param {Request} request */
async function route(path, request) {
  const [place, id, action] = path.split("/");
  if (place === "older")
    return (await games.list(document.body.dataset["game"] ?? "")).slice(
      Number(id),
      Number(id) + GAMES_A_PAGE,
    );
  if (place !== "tables" || !id) return ask(path, request);
  if (request.method === "DELETE") return games.remove(id).then(() => "");
  if (id !== openId || action === "record") {
    const saved = await (id === openId ? games.held(id) : games.load(id));
    if (!saved) throw new Refusal(404, "This browser has no such game.");
    if (action === "record") return saved.record;
    await ask(`tables/${id}/open`, { body: { record: saved.record, metadata: saved.head.metadata } });
    openId = id;
  }
  const answer = await ask(path, request);
  const warning = {
    severity: "warning",
    message: UNSAVED,
    file: null,
    line: null,
    rendered: "Site data is blocked, or the disk is full.",
  };
  return action === "status" && games.unsaved.has(id) ? { ...answer, faults: [warning] } : answer;
}

/** @param {string} path @param {Request} request */
function call(path, request) {
  // The bot came trained.
  if (path.includes("/training/")) return Promise.resolve([]);
  const answer = queue.then(() => route(path, request));
  queue = answer.catch(() => {});
  return answer;
}

/** Each picture's address, or the wait for it. @type {Map<string, string | Promise<string>>} */
const pictures = new Map();
/** @type {Promise<unknown>} */
let lastPicture = Promise.resolve();

/** Pictures join the engine's queue one at a time, so that a move never waits for a gallery. @param {string} path */
function drawn(path) {
  const picture = lastPicture.then(() => call(path, {}));
  lastPicture = picture.catch(() => {});
  return picture;
}

/** @param {string} address a `data:` address, which is too long to repeat in the style of every card */
function shortened(address) {
  const [head, data] = address.split(",");
  const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
  return URL.createObjectURL(new Blob([bytes], { type: head.slice("data:".length, head.indexOf(";")) }));
}

setBackend({
  call,
  setPicture(element, key, variant) {
    if (variant === "colour-blind" && !document.body.classList.contains("colour-blind")) return;
    const path = `art/${key}/${variant}`;
    const known = pictures.get(path) ?? drawn(path).then(shortened);
    pictures.set(path, known);
    const show = (/** @type {string} */ address) => {
      pictures.set(path, address);
      element.style.setProperty(`--${variant}`, `url("${address}")`);
    };
    if (typeof known === "string") show(known);
    else known.then(show, () => pictures.delete(path));
  },
});
