// The words under the board: the last move, and the question or the ending.

import { make } from "./dom.js";

/** @import { Screen } from "./types.js" */

const MAX_LAST_LINES = 12;
/** "Play again" waits so long, lest the click that ended the game land on it twice. */
const ENDING_MS = 700;

/** Some earlier moves, then the last with what has come of it. @param {Screen} screen */
export function lastMove({ log }) {
  const told = log.filter(
    ({ kind, is_routine }) => ["action", "detail", "undo"].includes(kind) && !is_routine,
  );
  const last = told.findLastIndex(({ is_move }) => is_move);
  const earlier = told
    .slice(0, Math.max(last, 0))
    .filter(({ is_move }) => is_move)
    .slice(-MAX_LAST_LINES);
  const latest = told
    .slice(last)
    .map(({ text }) => text)
    .join(" · ");
  return [...earlier.map(({ text }) => text), latest].map((text) => make("div", {}, text));
}

/** The latest first, since on a stack that is the next to happen. @param {Screen} screen */
export function pendingEffects({ pending }) {
  return pending.toReversed().map(({ label, controller }) => make("li", {}, `${label} (${controller})`));
}

/** @param {Screen} screen @param {() => void} confirm @param {() => void} again @param {Set<number>} onBoard */
export function asking(screen, confirm, again, onBoard) {
  const { question, winners } = screen;
  if (winners) return ending(screen, winners, again);
  if (screen.fault)
    return [make("span", { class: "waiting" }, "A script failed. Mend it and restart, or undo.")];
  if (!question) {
    const whose = screen.turn > 0 && screen.on_turn !== screen.seat ? `${screen.on_turn}'s turn` : "Waiting";
    return [
      make("span", { class: "waiting is-thinking" }, screen.seat ? whose : `You are watching. ${whose}`),
    ];
  }
  const words = question.options.map(
    ({ label }, position) =>
      !onBoard.has(position) && make("button", { class: "option word", "data-position": position }, label),
  );
  return [
    make("strong", { id: "prompt" }, question.prompt),
    (question.max > 1 || question.min < 1) && make("span", { id: "count", class: "waiting" }),
    ...words,
    question.min < question.max &&
      make("button", { id: "confirm", class: "primary", onclick: confirm }, "Done"),
  ];
}

/** @param {Screen} screen @param {string[]} winners @param {() => void} again */
function ending(screen, winners, again) {
  const button = make(
    "button",
    { id: "again", class: "primary", disabled: true, onclick: again },
    "Play again",
  );
  setTimeout(() => (button.disabled = false), ENDING_MS);
  const why = screen.log.findLast(({ kind }) => kind === "ending")?.text;
  return [
    make("strong", { id: "ending" }, verdict(screen, winners)),
    why && make("span", { id: "why-over" }, `${why}.`),
    screen.seat && button,
  ];
}

/** @param {Screen} screen @param {string[]} winners */
function verdict(screen, winners) {
  const scores = screen.seats
    .map(({ name, score }) => `${name === screen.seat ? "you" : name} ${score}`)
    .join(", ");
  if (screen.seats.length === 1)
    return `${winners.length > 0 ? "Finished" : "Lost"}, with a score of ${screen.seats[0]?.score}.`;
  if (winners.length === 0) return `Nobody wins: ${scores}.`;
  if (screen.is_draw) return `A draw between ${winners.join(" and ")}: ${scores}.`;
  const names = [
    ...(winners.includes(screen.seat) ? ["You"] : []),
    ...winners.filter((name) => name !== screen.seat),
  ];
  return `${names.join(" and ")} ${names.length > 1 || names[0] === "You" ? "win" : "wins"}: ${scores}.`;
}
