// The detail of a card or a score: what its figures come of.

import { face, make } from "./dom.js";

/** @import { Card, Reason } from "./types.js" */

/** @param {Reason} reason @returns {HTMLElement[]} */
function lines({ text, place, details }) {
  const items = details.map((detail) => make("li", {}, lines(detail)));
  const own = make("p", {}, text, place && make("small", {}, place));
  return items.length > 0 ? [own, make("ul", {}, items)] : [own];
}

/** @param {Reason} reason @param {Card} [card] */
export function showReason(reason, card) {
  const dialog = make(
    "dialog",
    { id: "reason", "aria-label": reason.text, onclose: () => dialog.remove() },
    card && make("div", { class: "card" }, face(card)),
    lines(reason),
    make("form", { method: "dialog" }, make("button", { class: "primary" }, "Close")),
  );
  document.querySelector(".table")?.append(dialog);
  dialog.showModal();
}
