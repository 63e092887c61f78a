// The words under the board: what has happened since the person's last answer, and the question or the ending.

import { isOwner, isStandalone } from "./api.js";
import { make } from "./dom.js";
import { waitingText } from "./people.js";
import { download } from "./playtest.js";
import { labelOf } from "./zones.js";

/** @import { Table } from "./table.js" */
/** @import { Screen, Seat } from "./types.js" */

/** The ending's buttons wait so long, lest the click that ended the game land on one of them twice. */
const ENDING_MS = 700;

/** Each move with what came of it. @param {Screen} screen */
export function recap({ log, news }) {
  const told = log
    .slice(log.length - news)
    .filter(({ kind, is_routine }) => ["action", "detail", "undo"].includes(kind) && !is_routine);
  /** @type {string[][]} */
  const moves = [];
  for (const { text, is_move } of told) {
    if (is_move || moves.length === 0) moves.push([]);
    moves.at(-1)?.push(text);
  }
  return moves.map((lines) => make("span", {}, `${lines.join("; ")}. `));
}

/** The latest first, since on a stack that is the next to happen. A click reads its card. @param {Screen} screen */
export function pendingEffects({ pending, zones }) {
  const inPiles = zones.flatMap(({ stacked, cards }) => (stacked ? cards : []));
  return pending.toReversed().map(({ label, controller, card }, at) => {
    // A card that has gone to a pile cannot be read on the table.
    const gone = at === 0 ? inPiles.find((other) => other?.id === card) : undefined;
    const text = gone?.face.about.map(({ text }) => text).join("");
    return make("li", { "data-card": card }, `${label} (${controller})${text ? `: ${text}` : ""}`);
  });
}

/** The prompt, after the card that it is about. @param {Table} table */
export function promptOf(table) {
  const { question, held, isPairing, picks } = table.selection;
  const acting = table.cardOf(held ?? question?.acting)?.label;
  if (held !== null) return `${question?.prompt} Pick a card for ${acting}`;
  if (isPairing && picks.length === 0)
    return `${question?.prompt} Pick a card, then the one that it goes with`;
  return acting && !question?.prompt.includes(acting)
    ? `${acting}: ${question?.prompt}`
    : (question?.prompt ?? "");
}

/** @param {Table} table @param {Screen} screen @returns {(HTMLElement | false | "" | null)[]} */
export function asking(table, screen) {
  const [{ question, winners }, { selection }] = [screen, table];
  if (winners) return ending(table, screen, winners);
  if (screen.fault)
    return [
      make(
        "span",
        { class: "waiting" },
        isOwner()
          ? "A script failed. Mend it and restart, or undo."
          : "The game has a fault here. You can undo, and tell its designer.",
      ),
    ];
  if (!question)
    return [make("span", { class: "waiting is-thinking" }, waitingText(screen, table.connection))];
  const words = question.options.map(
    ({ label }, position) =>
      selection.isWord(position) &&
      make("button", { class: "option word", "data-position": position }, label),
  );
  // A yes or no about one card needs its yes beside its no.
  const [only, ...others] = selection.positions.values();
  const isYesOrNo =
    only !== undefined && others.length === 0 && question.options.length === 2 && question.max === 1;
  return [
    make("strong", { id: "prompt" }, promptOf(table)),
    (question.max > 1 || question.min < 1) && make("span", { id: "count", class: "waiting" }),
    question.can_cancel &&
      make("button", { id: "cancel", onclick: () => table.connection.send({ do: "cancel" }) }, "Cancel move"),
    isYesOrNo && make("button", { class: "word", "data-also": only }, question.options[only].label),
    ...words,
    selection.needsConfirming &&
      make("button", { id: "confirm", class: "primary", onclick: () => table.confirm() }, "Done"),
  ];
}

/** @param {Table} table @param {Screen} screen @param {string[]} winners */
function ending(table, screen, winners) {
  const again = () => table.connection.send({ do: "again" });
  const buttons = [
    make("button", { id: "review", onclick: () => table.startReview() }, "Review"),
    isStandalone() &&
      make("button", { id: "send", onclick: () => download(screen.id) }, "Download for the designer"),
    screen.seat && make("button", { id: "again", class: "primary", onclick: again }, "Play again"),
  ].filter((button) => button instanceof HTMLElement);
  // They are not disabled, since the first must take the focus.
  for (const { style } of buttons) {
    style.pointerEvents = "none";
    setTimeout(() => (style.pointerEvents = ""), ENDING_MS);
  }
  const why = screen.log.findLast(({ kind }) => kind === "ending")?.text;
  return [
    make("strong", { id: "ending" }, verdict(screen, winners)),
    why ? make("span", { id: "why-over" }, `${why}.`) : null,
    screen.has_peeked && make("small", { id: "peeked" }, "With an undo after new cards were seen"),
    ...buttons,
  ];
}

/** Each team, or each seat that is in none. @param {Screen} screen @returns {Seat[][]} */
export function sidesOf({ seats }) {
  const first = seats.filter(
    (seat) => seat.team === null || seat === seats.find(({ team }) => team === seat.team),
  );
  return first.map((seat) =>
    seats.filter((other) => other === seat || (seat.team !== null && other.team === seat.team)),
  );
}

/** "you and north". @param {Screen} screen @param {string[]} seats */
export function namesOf(screen, seats) {
  const others = seats.filter((seat) => seat !== screen.seat).map((seat) => labelOf(screen, seat));
  return [...(seats.includes(screen.seat) ? ["you"] : []), ...others].join(" and ");
}

/** @param {Screen} screen @param {string[]} winners */
export function verdict(screen, winners) {
  const scored = sidesOf(screen).flatMap((side) =>
    side.every(({ score }) => score === side[0].score) ? [side] : side.map((seat) => [seat]),
  );
  const listed = scored
    .map(
      (side) =>
        `${namesOf(
          screen,
          side.map(({ name }) => name),
        )} ${side[0].score}`,
    )
    .join(", ");
  const unit = screen.score_label || "score";
  const scores = `${unit[0].toUpperCase()}${unit.slice(1)}: ${listed}.`;
  if (screen.seats.length === 1)
    return `${screen.conceded ? "Given up" : winners.length > 0 ? "Finished" : "Lost"}, with a score of ${screen.seats[0]?.score}.`;
  if (winners.length === 0) return `Nobody wins. ${scores}`;
  const names = namesOf(screen, winners);
  if (screen.is_draw) return `A draw between ${names}. ${scores}`;
  return `${names.replace(/^you\b/, "You")} ${winners.length > 1 || names === "you" ? "win" : "wins"}. ${scores}`;
}
