// What opens over the table: a card at full size, a zone's cards, why a figure is what it is, the log and the help.

import { markCutTexts, specimen } from "./card.js";
import { make, showDialog } from "./dom.js";

/** @import { Card, Example, Line, Reason, Title } from "./types.js" */

/** @typedef {{ ask: () => Promise<Reason | null>, isOpen: boolean }} Why */

const HOW_TO_PICK =
  "Click a card with a gold edge, or press the key shown on it. On a touch screen a card that has text opens first, to be read. Enter confirms a selection, Escape clears it, and Backspace takes back a pick or else undoes. To read any card and see why its figures are what they are, right-click it, or press Look and then the card. A score can be clicked too.";

/** @param {Reason} reason @returns {HTMLElement[]} */
function lines({ text, place, details }) {
  const items = details.map((detail) => make("li", {}, lines(detail)));
  const own = make("p", {}, text, place && make("small", {}, place));
  return items.length > 0 ? [own, make("ul", {}, items)] : [own];
}

/** The server plays the game again for a reason, so it is asked only once this is open. @param {Why} why */
function reasons({ ask, isOpen }) {
  const fill = async () => {
    const found = await ask();
    if (found) details.append(...lines(found));
  };
  const details = make("details", { open: isOpen }, make("summary", {}, "Why its figures are what they are"));
  details.addEventListener("toggle", fill, { once: true });
  return details;
}

/** @param {Card} card @param {Why} [why] @param {{ verb: string, pick: () => void }} [offer] */
export function readCard(card, why, offer) {
  const pick = offer && make("button", { id: "choose", class: "primary", onclick: offer.pick }, offer.verb);
  showDialog({ id: "reason", label: card.label }, [specimen(card, "whole"), why && reasons(why)], [pick]);
}

/** @param {Reason} reason */
export function showReason(reason) {
  showDialog({ id: "reason", label: reason.text }, [make("section", {}, lines(reason))]);
}

/** @param {string} label @param {Card[]} cards @param {(card: Card) => void} read */
export function showZone(label, cards, read) {
  const openers = cards.map((card) => {
    const opener = specimen(card);
    opener.addEventListener("click", () => read(card));
    return opener;
  });
  markCutTexts(
    showDialog({ id: "zone", label }, [make("h2", {}, label), make("div", { class: "cards" }, openers)]),
  );
}

/** The zones are on the board, so their lines are left out. @param {Line[]} log */
export function logItems(log) {
  const told = log.filter(({ kind }) => kind !== "zone");
  return told.map(({ kind, text, is_routine }) =>
    make("li", { class: `${kind} ${is_routine ? "is-routine" : ""}` }, text),
  );
}

/** @param {Line[]} log */
export function showLog(log) {
  const list = make("ol", { class: "log" }, logItems(log));
  showDialog({ id: "whole-log", label: "Log" }, [list]);
  list.lastElementChild?.scrollIntoView();
}

/** @param {Title} game @param {Example[]} examples */
export function showHelp(game, examples) {
  const pictured = examples.map(({ cards, verdict }) =>
    make(
      "div",
      { class: "example" },
      make("p", {}, `For example, ${verdict}:`),
      make(
        "div",
        { class: "cards" },
        cards.map((card) => specimen(card)),
      ),
    ),
  );
  const rules = [make("h2", {}, game.name), make("p", {}, game.help || game.about)];
  showDialog({ id: "rules", label: "Help" }, [rules, pictured, make("p", {}, HOW_TO_PICK)]);
}
