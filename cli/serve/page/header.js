// The top of a table: its name, its clock, its buttons and its menu.

import { isOwner, isStandalone, poll } from "./api.js";
import { showCapture } from "./capture.js";
import { showHelp, showLog } from "./dialogs.js";
import { make, paletteSwitch, recall, remember } from "./dom.js";
import { showInvitations } from "./invitations.js";
import { askName, askToConcede } from "./people.js";
import { askForNote, download } from "./playtest.js";
import { BY_LABEL, sortKeys } from "./sorting.js";
import { isOwnHand } from "./zones.js";

/** @import { Table } from "./table.js" */
/** @import { Screen } from "./types.js" */

/** How long each of the others' moves stays, against the usual. @type {Record<string, number>} */
const PACES = { slow: 2, normal: 1, fast: 0.4, instant: 0.03 };

export function pace() {
  return PACES[recall("pace") ?? ""] ?? 1;
}

export class Header {
  title = make("h1");
  clock = make("span", { id: "clock", role: "timer" });
  sort = make("select", { id: "sort", "aria-label": "Order of your hand" });
  hint = make("button", { id: "hint" }, "Hint");
  look = make("button", { id: "why", class: "switch", "aria-pressed": "false" }, "Look");
  undo = make("button", { id: "undo" }, "Undo");
  name = make("button", { id: "rename" }, "Your name");
  concede = make("button", { id: "concede" }, "Concede");
  menu = make("button", { id: "menu", "aria-label": "More", "aria-expanded": "false" }, "⋯");

  /** @param {Table} table @param {Screen} first */
  constructor(table, first) {
    const { connection } = table;
    const now = () => table.screen ?? first;
    this.sortName = `sort ${first.game.id}`;
    this.hint.addEventListener("click", () => table.ask("hint", this.hint));
    this.undo.addEventListener("click", () => table.ask("undo", this.undo));
    this.look.addEventListener("click", () => table.setLooking(!table.isLooking));
    this.name.addEventListener("click", () => askName(connection));
    this.concede.addEventListener("click", () => askToConcede(connection, now()));
    this.menu.addEventListener(
      "click",
      () => this.closeMenu() || this.menu.setAttribute("aria-expanded", "true"),
    );
    this.sort.addEventListener("change", () => {
      remember(this.sortName, this.sort.value);
      table.draw();
    });
    const paces = Object.keys(PACES).map((value) =>
      make("option", { value, selected: value === (recall("pace") ?? "normal") }, `Pace: ${value}`),
    );
    const speed = make("select", { id: "pace", "aria-label": "Pace of the others' moves" }, paces);
    speed.addEventListener("change", () => remember("pace", speed.value));
    const help = () =>
      showHelp(
        first.game,
        connection.call("/examples").catch(() => []),
      );
    const more = make(
      "div",
      { class: "more", onclick: ({ target }) => target instanceof HTMLButtonElement && this.closeMenu() },
      make("button", { id: "show-log", onclick: () => showLog(now()) }, "Log"),
      first.seat &&
        make(
          "button",
          { id: "note", onclick: () => askForNote(connection, now(), (text) => table.say(text)) },
          "Add a note",
        ),
      (isOwner() || isStandalone()) &&
        make("button", { id: "download", onclick: () => download(first.id) }, "Download the record"),
      this.sort,
      speed,
      paletteSwitch(),
      this.name,
      isOwner() &&
        make("button", { id: "invite", onclick: () => showInvitations(first.id, first.seat) }, "Invite"),
      isOwner() &&
        make("button", { id: "capture", onclick: () => showCapture(connection, now()) }, "Save as test"),
      this.concede,
    );
    const tools = [
      this.hint,
      this.look,
      this.undo,
      make("button", { id: "help", onclick: help }, "Help"),
      this.menu,
      more,
    ];
    this.element = make(
      "header",
      {},
      (isOwner() || isStandalone()) &&
        make("a", { href: "#/", "aria-label": "Games" }, "‹", make("span", {}, " Games")),
      this.title,
      make("div", { class: "tools" }, tools),
    );
    this.clock.hidden = first.seats.length > 1 || first.seat === "";
    if (!this.clock.hidden) poll(connection.signal, () => this.tick(table));
  }

  get sortKey() {
    return recall(this.sortName) ?? "";
  }

  /** Gives whether it was open. */
  closeMenu() {
    const wasOpen = this.menu.getAttribute("aria-expanded") === "true";
    this.menu.setAttribute("aria-expanded", "false");
    return wasOpen;
  }

  /** The table keeps the time, and counts it while some page that shows the cards asks for it. @param {Table} table */
  async tick({ connection }) {
    const isPaused = document.hidden || document.querySelector("#rules");
    const millis = isPaused ? null : await connection.call("/clock", {}).catch(() => null);
    if (typeof millis !== "number") return;
    const seconds = Math.floor(millis / 1000);
    this.clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  }

  /** @param {Screen} screen */
  update(screen) {
    const seed = screen.seed === null ? "" : ` seed ${screen.seed}`;
    this.title.replaceChildren(screen.game.name, make("small", {}, seed));
    this.hint.hidden = screen.is_shared || !screen.seat;
    this.undo.hidden = this.name.hidden = !screen.seat;
    this.concede.hidden = !screen.seat || !(screen.question || screen.is_waiting);
    this.hint.disabled = !screen.question;
    this.undo.disabled = !screen.can_undo;
    const hands = screen.zones.filter((zone) => isOwnHand(screen, zone));
    const keys = sortKeys(hands.flatMap((zone) => zone.cards).filter((card) => card !== null));
    const listed = [...this.sort.options].map(({ value }) => value);
    for (const value of new Set(["", BY_LABEL, ...keys, this.sortKey])) {
      const name = value === BY_LABEL ? "name" : value.replaceAll("_", " ");
      if (!listed.includes(value))
        this.sort.append(make("option", { value }, value ? `Sort by ${name}` : "Hand in the game's order"));
    }
    this.sort.value = this.sortKey;
    this.sort.hidden = hands.length === 0;
  }
}
