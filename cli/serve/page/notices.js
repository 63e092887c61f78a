// What stands above a table: faults, new content, a request to undo, and a game that has followed this one.

import { addressOf } from "./api.js";
import { errorBoxes, faultBoxes, make } from "./dom.js";

/** @import { Connection } from "./connection.js" */
/** @import { Screen } from "./types.js" */

/** @param {Connection} connection @param {Screen | null} screen */
export function noticesOf(connection, screen) {
  const { status, outage, trouble, link } = connection;
  if (outage || !screen) return outage ? errorBoxes(outage) : [];
  /** @param {string} action @param {string} text */
  const button = (action, text) =>
    make(
      "button",
      {
        id: action,
        class: action === "refuse" ? "" : "primary",
        onclick: () => connection.send({ do: action }),
      },
      text,
    );
  /** @param {(string | HTMLElement | false)[]} parts */
  const news = (...parts) => make("p", { class: "notice news" }, parts);
  const boxes = [];
  const { undo, seat } = screen;
  if (undo?.refused_by) {
    if (undo.by === seat) boxes.push(news(`${undo.refused_by} does not agree to the undo.`));
  } else if (undo?.by === seat) {
    boxes.push(news("You have asked to undo. The others must agree.", button("refuse", "Never mind")));
  } else if (undo) {
    const isAsked = seat !== "" && !undo.agreed.includes(seat);
    const buttons = isAsked ? [button("agree", "Agree"), button("refuse", "Refuse")] : [];
    boxes.push(news(`${undo.by} asks to take back their last move.`, ...buttons));
  }
  if (screen.next)
    boxes.push(
      news(
        "A new game has begun. ",
        make("a", { id: "next", href: addressOf({ ...link, id: screen.next }) }, "Go to it"),
      ),
    );
  if (status?.has_new_content && seat)
    boxes.push(
      news(
        "There is new content.",
        button("restart", screen.is_shared ? "Start again with it" : "Restart this seed with it"),
      ),
    );
  const faults = [...(screen.fault ? [screen.fault] : []), ...(status?.faults ?? [])];
  return [...boxes, ...(trouble ? errorBoxes(trouble) : []), ...faultBoxes(faults)];
}
