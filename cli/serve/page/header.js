// The top of a table: its name, its clock and its buttons.

import { poll, isOwner } from "./api.js";
import { isOwnHand } from "./board.js";
import { showCapture } from "./capture.js";
import { showHelp, showLog } from "./dialogs.js";
import { make, paletteSwitch, recall, remember } from "./dom.js";
import { showInvitations } from "./invitations.js";
import { BY_LABEL, sortKeys } from "./sorting.js";

/** @import { Table } from "./table.js" */
/** @import { Example, Screen } from "./types.js" */

export class Header {
  title = make("h1");
  clock = make("span", { id: "clock", role: "timer" });
  sort = make("select", { id: "sort", "aria-label": "Order of your hand" });
  hint = make("button", { id: "hint" }, "Hint");
  look = make("button", { id: "why", class: "switch", "aria-pressed": "false" }, "Look");
  undo = make("button", { id: "undo" }, "Undo");

  /** @param {Table} table @param {Screen} screen */
  constructor(table, screen) {
    const { connection } = table;
    this.sortName = `sort ${screen.game.id}`;
    this.hint.addEventListener("click", () => table.ask("hint", this.hint));
    this.undo.addEventListener("click", () => table.ask("undo", this.undo));
    this.look.addEventListener("click", () => table.setLooking(!table.isLooking));
    this.sort.addEventListener("change", () => {
      remember(this.sortName, this.sort.value);
      this.sort.blur();
      table.draw(null);
    });
    const help = async () =>
      showHelp(screen.game, /** @type {Example[]} */ (await connection.call("/examples").catch(() => [])));
    const capture = () => showCapture(connection, table.screen ?? screen);
    const more = make(
      "div",
      { class: "more", onclick: (event) => event.target !== this.sort && more.classList.remove("is-open") },
      this.sort,
      make("button", { id: "show-log", onclick: () => showLog(table.screen?.log ?? []) }, "Log"),
      isOwner() &&
        make("button", { id: "invite", onclick: () => showInvitations(screen.id, screen.seat) }, "Invite"),
      isOwner() && make("button", { id: "capture", onclick: capture }, "Save as test"),
      make("button", { id: "help", onclick: help }, "Help"),
      paletteSwitch(),
    );
    const menu = make(
      "button",
      { id: "menu", "aria-label": "More", onclick: () => more.classList.toggle("is-open") },
      "⋯",
    );
    const isTimed = screen.seats.length === 1 && screen.seat !== "";
    this.element = make(
      "header",
      {},
      isOwner() && make("a", { href: "#/", "aria-label": "Games" }, "‹", make("span", {}, " Games")),
      this.title,
      make("div", { class: "tools" }, this.hint, this.look, this.undo, more, menu),
    );
    this.hint.hidden = screen.is_shared || !screen.seat;
    this.undo.hidden = !screen.seat;
    this.clock.hidden = !isTimed;
    if (isTimed) poll(connection.signal, () => this.tick(table));
  }

  get sortKey() {
    return recall(this.sortName) ?? "";
  }

  /** The server keeps the time, and counts it while some page that is in sight asks for it. @param {Table} table */
  async tick({ connection }) {
    const millis = document.hidden ? null : await connection.call("/clock", {}).catch(() => null);
    if (typeof millis !== "number") return;
    const seconds = Math.floor(millis / 1000);
    this.clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  }

  /** @param {Screen} screen */
  update(screen) {
    const seed = screen.seed === null ? "" : ` seed ${screen.seed}`;
    this.title.replaceChildren(screen.game.name, make("small", {}, seed));
    this.hint.disabled = !screen.question;
    this.undo.disabled = !screen.can_undo;
    const hands = screen.zones.filter((zone) => isOwnHand(screen, zone));
    const keys = sortKeys(hands.flatMap((zone) => zone.cards).filter((card) => card !== null));
    const listed = [...this.sort.options].map(({ value }) => value);
    for (const value of new Set(["", BY_LABEL, ...keys, this.sortKey])) {
      const name = value === BY_LABEL ? "name" : value.replaceAll("_", " ");
      if (!listed.includes(value))
        this.sort.append(make("option", { value }, value ? `Sort by ${name}` : "Hand as dealt"));
    }
    this.sort.value = this.sortKey;
    this.sort.hidden = hands.length === 0;
  }
}
