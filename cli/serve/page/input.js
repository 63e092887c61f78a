// Turns clicks, taps and keys at a table into picks.

import { specimen } from "./card.js";
import { showReason, showZone } from "./dialogs.js";
import { byId } from "./dom.js";
import { moveFocus } from "./keys.js";
import { zoneName } from "./zones.js";

/** @import { Table } from "./table.js" */
/** @import { Card } from "./types.js" */

const DOUBLE_CLICK_PX = 16;
/** A Backspace this soon after one that cleared a selection does not undo. */
const STUTTER_MS = 800;

export class Input {
  isTouched = false;
  isPressed = false;
  isRedrawDue = false;
  clearedAt = -Infinity;
  /** @type {{ x: number, y: number, button?: Element }} */ clicked = { x: 0, y: 0 };

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
  }

  /** @param {AbortSignal} signal */
  listen(signal) {
    const app = byId("app");
    addEventListener("keydown", (event) => this.press(event), { signal });
    addEventListener("pointerdown", (event) => this.pointerDown(event), { signal });
    for (const end of ["pointerup", "pointercancel", "contextmenu", "blur"])
      addEventListener(end, () => this.pointerUp(), { signal });
    addEventListener("click", (event) => this.screenClick(event), { signal, capture: true });
    app.addEventListener("click", (event) => this.click(event), { signal });
    app.addEventListener("contextmenu", (event) => this.click(event), { signal });
    app.addEventListener("pointerover", (event) => this.hover(event), { signal });
  }

  /** @param {PointerEvent} event */
  pointerDown(event) {
    this.isTouched = event.pointerType !== "mouse";
    // A menu of the browser's own may keep the end of a press from the page.
    this.isPressed = event.target instanceof Element && !event.target.closest("select");
  }

  pointerUp() {
    // The click comes after this event.
    if (this.isRedrawDue) setTimeout(() => this.redraw());
    this.isPressed = this.isRedrawDue = false;
  }

  /** Draws the same question again, once no button is held: one that is replaced while it is down loses its click. */
  redraw() {
    if (this.isPressed) this.isRedrawDue = true;
    else this.table.draw();
  }

  /** Sees every click before its button does. @param {MouseEvent} event */
  screenClick(event) {
    const [{ table, clicked }, target] = [
      this,
      event.target instanceof Element ? event.target : document.body,
    ];
    const swallow = () => (event.preventDefault(), event.stopPropagation());
    if (!target.closest(".more, #menu") && table.header?.closeMenu()) return swallow();
    const button = target.closest("button, dialog");
    if (!(button instanceof HTMLElement) || event.detail === 0) return;
    // Left with the focus, it would take the next Enter.
    if (!button.closest("dialog")) button.blur();
    table.focused = undefined;
    // The second click of a double click would land on whatever the first has put there.
    // A phone counts a quick tap on the next card as one too.
    const distance = Math.hypot(event.clientX - clicked.x, event.clientY - clicked.y);
    const isRepeatable =
      button === clicked.button &&
      (button.closest(".review") || (button.matches(".option[aria-pressed]") && !table.isAnswering));
    this.clicked = { x: event.clientX, y: event.clientY, button };
    if (event.detail > 1 && distance <= DOUBLE_CLICK_PX && !isRepeatable) swallow();
  }

  /** @param {MouseEvent} event */
  async click(event) {
    const [{ table }, target] = [this, event.target instanceof Element ? event.target : null];
    const { screen } = table;
    const targeted = event.type === "click" && !table.isLooking ? target?.closest("[data-also]") : null;
    const element =
      target?.closest("[data-opens]") ??
      targeted ??
      target?.closest("[data-card], [data-position], [data-score]");
    if (!(element instanceof HTMLElement) || !screen) return;
    event.preventDefault();
    const [{ opens, score }, card] = [element.dataset, table.cardOf(element.dataset["card"])];
    // A finger cannot hover, so it reads a card in the hand or on offer before it picks it. A target it has seen already.
    const home = screen.zones.find(({ cards }) => card && cards.includes(card));
    const isInPlay = home?.owner && home.visible === "all" && !home.stacked;
    // Where cards have text, one with none opens too, or the same tap would read one card and play the next.
    const hasText = (/** @type {Card | null} */ other) => Boolean(other?.face.about.length);
    const isToRead =
      card &&
      (hasText(card) || (!card.face.is_picture && screen.zones.some(({ cards }) => cards.some(hasText))));
    const isUnread = this.isTouched && event.detail > 0 && isToRead && !isInPlay;
    if (opens !== undefined) {
      const zone = screen.zones[Number(opens)];
      showZone(
        zoneName(screen, zone),
        zone.cards.filter((held) => held !== null),
        (held) => table.read(held),
      );
    } else if (score !== undefined) {
      const reason = await table.explain({ score });
      if (!document.querySelector("dialog[open]")) showReason(reason);
    } else if (card && (!element.matches(".option, [data-also]") || event.type !== "click" || isUnread))
      table.read(card);
    else if (event.type === "click") table.pick(element.dataset);
  }

  /** @param {PointerEvent} event */
  hover(event) {
    const element = event.target instanceof Element && event.target.closest("[data-card]");
    const card =
      element instanceof HTMLElement &&
      event.pointerType === "mouse" &&
      this.table.cardOf(element.dataset["card"]);
    this.table.preview.replaceChildren(...(card && card.details ? [specimen(card, "whole")] : []));
  }

  /** The last pick; or with none, the move so far or the last answer. @param {number} now */
  takeBack(now) {
    const { table } = this;
    const last = table.selection.picks.at(-1);
    if (last !== undefined) {
      table.pick({ position: String(last) });
      this.clearedAt = now;
    } else if (now - this.clearedAt < STUTTER_MS) return;
    else if (table.screen?.question?.can_cancel) table.connection.send({ do: "cancel" });
    else if (table.header && table.screen?.can_undo) table.ask("undo", table.header.undo);
  }

  escape() {
    const { table } = this;
    if (table.header?.closeMenu()) return byId("menu").focus();
    if (table.isLooking) table.setLooking(false);
    else if (table.review) table.endReview();
    else if (table.selection.clear()) table.showSelection();
    else if (table.screen?.question?.can_cancel) table.connection.send({ do: "cancel" });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const [{ table }, target] = [this, event.target instanceof HTMLElement ? event.target : document.body];
    const isForAnother =
      document.querySelector("dialog[open]") ||
      (target.closest("select, input, textarea") && event.key !== "Escape");
    const isArrow = event.key.startsWith("Arrow") && !target.closest(".log, #last-move, .more");
    if (event.ctrlKey || event.metaKey || event.altKey || (event.repeat && !isArrow) || isForAnother) return;
    const option = table.keys.get(event.code.replace("Numpad", "Digit"));
    // A button that the keyboard has moved to takes Enter itself, unless it is part of a selection that is complete.
    const takesEnter =
      target.closest("button, a, summary") &&
      !(target.matches(".option[aria-pressed=true]") && table.selection.isComplete);
    if (option) table.pick(option.dataset);
    else if (isArrow && table.review && /Left|Right/.test(event.key))
      table.review.step(event.key === "ArrowLeft" ? -1 : 1);
    else if (isArrow) moveFocus(event.key, table.options()[0]);
    else if (event.key === "?" && table.cardOf(target.dataset["card"]))
      target.dispatchEvent(new MouseEvent("contextmenu", { bubbles: true }));
    else if (event.key === "Enter" && !takesEnter) table.confirm();
    else if (event.key === "Backspace") this.takeBack(event.timeStamp);
    else if (event.key === "Escape" && !table.isAnswering) this.escape();
    else return;
    event.preventDefault();
  }
}
