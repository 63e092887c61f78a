// What opens over the table: a card at full size, a zone's cards, why a figure is what it is, the log and the help.

import { isStandalone } from "./api.js";
import { markCutTexts, opener, specimen } from "./card.js";
import { make, showDialog } from "./dom.js";
import { HOW_TO_SEND } from "./playtest.js";

/** @import { Card, Example, Reason, Screen, Title } from "./types.js" */

/** @typedef {{ ask: () => Promise<Reason>, isOpen: boolean }} Why */

const HOW_TO_PICK =
  "Click a card to pick it, or press the key shown on it. The arrow keys move from card to card, and Enter or Space picks one. Done or Enter confirms a selection, and Escape clears it or cancels a move. Backspace takes back a pick, or else undoes. To read any card and see why its figures are what they are, right-click it, press ? on it, or press Look and then the card. A score can be clicked too.";
const HOW_TO_TAP =
  "Tap a card to pick it. One that has text and is not yet in play opens first, to be read; three small lines mark it where the text has no room. Done confirms a selection. To read any card and see why its figures are what they are, tap Look and then the card. A score can be tapped too.";

/** @param {Reason} reason @returns {HTMLElement[]} */
function lines({ text, amount, place, details }) {
  const items = details.map((detail) =>
    make("li", { class: detail.amount === null ? "" : "part" }, lines(detail)),
  );
  const [figure, rest] =
    amount === null ? ["", text] : [text.split(" ", 1)[0], text.slice(text.indexOf(" "))];
  const own = make(
    "p",
    {},
    figure && make("b", {}, figure),
    rest,
    place && make("small", { class: "source" }, place),
  );
  return items.length > 0 ? [own, make("ul", {}, items)] : [own];
}

/** Only the game's author is sent files and lines, and even they play without them. @param {Reason} reason */
function explanation(reason) {
  const own = make("div", { class: "explanation" }, lines(reason));
  const show = make("input", { type: "checkbox", id: "sources" });
  if (own.querySelector(".source"))
    own.append(make("label", {}, show, " Show files and lines, for the author"));
  return own;
}

/** The server plays the game again for a reason, so it is asked only once this is open. @param {Why} why */
function reasons({ ask, isOpen }) {
  const fill = async () => details.append(explanation(await ask()));
  const details = make("details", { open: isOpen }, make("summary", {}, "Why its figures are what they are"));
  details.addEventListener("toggle", fill, { once: true });
  return details;
}

/** @param {Card} card @param {Why} [why] @param {{ verb: string, pick: () => void }} [offer] @param {string} [remark] */
export function readCard(card, why, offer, remark = "") {
  const pick = offer && make("button", { id: "choose", class: "primary", onclick: offer.pick }, offer.verb);
  showDialog(
    { id: "reason", label: card.label },
    [remark && make("p", { class: "remark" }, remark), specimen(card, "whole"), why && reasons(why)],
    [pick],
  );
}

/** @param {Reason} reason */
export function showReason(reason) {
  showDialog({ id: "reason", label: reason.text }, [make("section", {}, explanation(reason))]);
}

/** @param {string} label @param {Card[]} cards @param {(card: Card) => void} read */
export function showZone(label, cards, read) {
  const openers = cards.map((card) => opener(card, () => read(card)));
  markCutTexts(
    showDialog({ id: "zone", label }, [make("h2", {}, label), make("div", { class: "cards" }, openers)]),
  );
}

/** The zones and the scores are on the board, so their lines are left out. @param {Screen} screen */
export function logItems({ log, news }) {
  return log.flatMap(({ kind, text, is_routine }, at) => {
    const classes = `${kind} ${is_routine ? "is-routine" : ""} ${at >= log.length - news ? "is-news" : ""}`;
    return kind === "zone" || kind === "scores" ? [] : [make("li", { class: classes }, text)];
  });
}

/** It opens at what has happened since the person's last answer. @param {Screen} screen */
export function showLog(screen) {
  const list = make("ol", { class: "log", tabindex: 0, "aria-label": "Log" }, logItems(screen));
  showDialog({ id: "whole-log", label: "Log" }, [list]);
  (list.querySelector(".is-news") ?? list.lastElementChild)?.scrollIntoView();
}

/** The examples follow when they come, since a table that is training a bot is slow to answer. @param {Title} game @param {Promise<Example[]>} examples */
export async function showHelp(game, examples) {
  const rules = make("p", { class: "help" }, game.help || game.about);
  showDialog({ id: "rules", label: "Help" }, [
    make("h2", {}, game.name),
    rules,
    make("p", {}, matchMedia("(hover: none)").matches ? HOW_TO_TAP : HOW_TO_PICK),
    isStandalone() && make("p", {}, HOW_TO_SEND),
  ]);
  const pictured = (await examples).map(({ cards, verdict }) =>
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
  rules.after(...pictured);
}
