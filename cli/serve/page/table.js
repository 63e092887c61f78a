// One game: its question, buttons, keys, log and ending.

import { Refusal, call, poll } from "./api.js";
import { animateMoves, drawBoard, isGrid, measure, optionButton } from "./board.js";
import { announce, byId, errorBoxes, faultBox, make, paletteSwitch, showNotices } from "./dom.js";
import { showReason } from "./why.js";

/** @import { Screen, Status } from "./types.js" */

/** Keys are named by their place on the keyboard, so they follow no particular layout. */
const KEY_ROWS = ["QWERTYUIOP", "ASDFGHJKL", "ZXCVBNM"].map((row) =>
  [...row].map((letter) => `Key${letter}`),
);
const KEYS_IN_ORDER = [..."1234567890"].map((digit) => `Digit${digit}`).concat(...KEY_ROWS);

/** What each key is called on this keyboard, where the browser can tell. @type {Map<string, string> | undefined} */
const layout = await /** @type {any} */ (navigator).keyboard?.getLayoutMap().catch(() => undefined);

/** @param {string} id @param {AbortSignal} signal */
export function openTable(id, signal) {
  new Table(id, signal).open();
}

class Table {
  /** @type {Screen | null} */ screen = null;
  /** @type {number[]} */ selected = [];
  /** @type {number[]} */ hinted = [];
  remark = "";
  isBusy = false;
  pause = 0;
  stage = make("main", { class: "stage" });
  bar = make("div", { class: "bar" });
  log = make("ol", { class: "log", "aria-label": "Log", tabindex: 0 });
  clock = make("span", { id: "clock", role: "timer" });
  undo = make("button", { id: "undo", onclick: () => this.send({ do: "undo" }) }, "Undo");
  hint = make("button", { id: "hint", onclick: () => this.send({ do: "hint" }) }, "Hint");
  isAskingWhy = false;
  why = make(
    "button",
    { id: "why", "aria-pressed": "false", onclick: () => this.askWhy(!this.isAskingWhy) },
    "Why?",
  );

  /** @param {string} id @param {AbortSignal} signal */
  constructor(id, signal) {
    this.id = id;
    this.signal = signal;
  }

  open() {
    byId("app").replaceChildren(make("p", { class: "lost" }, make("a", { href: "#/" }, "Back to the games")));
    addEventListener("keydown", (event) => this.press(event), { signal: this.signal });
    // These come before a card's own listener, which would play it.
    for (const kind of ["click", "contextmenu"])
      this.stage.addEventListener(kind, (event) => this.inspect(event), { capture: true });
    const ticking = setInterval(() => this.tick(1), 1000);
    this.signal.addEventListener("abort", () => clearInterval(ticking));
    poll(this.signal, () => this.watch());
  }

  /** Notices saved files, moves made in another tab, and a server that has come back. */
  async watch() {
    try {
      const asked = this.screen;
      /** @type {Status} */
      const status = await call(`tables/${this.id}/status`);
      if (this.signal.aborted) return;
      const restart = make(
        "button",
        { id: "restart", class: "primary", onclick: () => this.send({ do: "restart" }) },
        "Restart this seed with it",
      );
      const offer = status.has_new_content
        ? [make("p", { class: "notice news" }, "There is new content. ", restart)]
        : [];
      const stopped = this.screen?.fault ? [this.screen.fault] : [];
      showNotices([...offer, ...[...stopped, ...status.faults].map(faultBox)]);
      if (this.isBusy || this.screen !== asked) return;
      if (status.step !== this.screen?.step) this.show(await call(`tables/${this.id}`));
      else if (this.screen.is_waiting && !this.pause) await this.send({ do: "advance" });
    } catch (error) {
      if (!this.signal.aborted) showNotices(errorBoxes(error));
    }
  }

  /** While this is on, the next card that is picked is explained and not played. @param {boolean} isOn */
  askWhy(isOn) {
    this.isAskingWhy = isOn;
    this.why.setAttribute("aria-pressed", String(isOn));
    this.remark = isOn ? "Pick any card or score to see what its figures come of." : "";
    this.draw(null);
  }

  /** @param {Event} event */
  inspect(event) {
    const element = event.target instanceof Element && event.target.closest("[data-card], [data-score]");
    if (!(element instanceof HTMLElement)) return;
    const { card, score, position } = element.dataset;
    if (position !== undefined && event.type === "click" && !this.isAskingWhy) return;
    event.preventDefault();
    event.stopPropagation();
    this.explain(score === undefined ? { card: Number(card) } : { score });
  }

  /** @param {{ card?: number, score?: string }} subject */
  async explain(subject) {
    const screen = this.screen;
    if (!screen) return;
    if (this.isAskingWhy) this.askWhy(false);
    const card = screen.zones.flatMap((zone) => zone.cards).find((held) => held && held.id === subject.card);
    try {
      const reason = await call(`tables/${this.id}/why`, { step: screen.step, ...subject });
      if (!document.querySelector("dialog[open]")) showReason(reason, card ?? undefined);
    } catch (error) {
      this.remark = error instanceof Error ? error.message : String(error);
      this.draw(null);
    }
  }

  /** @param {{ do: string, positions?: number[] }} move */
  async send(move) {
    if (this.isBusy || !this.screen || this.signal.aborted) return;
    this.isBusy = true;
    this.stage.setAttribute("aria-busy", "true");
    try {
      /** @type {Screen} */
      const screen = await call(`tables/${this.id}/moves`, { step: this.screen.step, ...move });
      if (screen.id === this.id) this.show(screen);
      else location.hash = `#/table/${screen.id}`;
    } catch (error) {
      // A stale page is mended by the next look at the status.
      if (!(error instanceof Refusal && error.status === 409))
        this.remark = error instanceof Error ? error.message : String(error);
      this.selected = [];
      this.draw(null);
    }
    this.isBusy = false;
    this.stage.removeAttribute("aria-busy");
  }

  /** @param {Screen} screen */
  show(screen) {
    if (this.signal.aborted) return;
    const before = this.screen;
    if (!before) this.frame(screen);
    this.screen = screen;
    this.selected = screen.hint ? this.selected : [];
    this.hinted = screen.hint ?? (screen.refusal ? this.hinted : []);
    const advice = screen.hint?.map((position) => screen.question?.options[position]?.label).join(", ");
    this.remark = screen.refusal ?? (screen.hint ? `Hint: ${advice || "pick nothing"}` : "");
    const hasNewQuestion = screen.question && screen.step !== before?.step;
    const places = measure(this.stage);
    this.draw(before);
    if (hasNewQuestion) this.stage.querySelector(".offered")?.scrollIntoView({ block: "nearest" });
    animateMoves(places, measure(this.stage));
    this.log.replaceChildren(
      ...screen.log
        .filter(({ kind }) => kind !== "zone")
        .map(({ kind, text }) => make("li", { class: kind }, text)),
    );
    this.log.scrollTop = this.log.scrollHeight;
    const news = screen.log.slice(
      screen.log.length - Math.max(0, screen.log_length - (before?.log_length ?? screen.log_length)),
    );
    announce(
      [
        ...news.filter(({ kind }) => kind !== "zone").map(({ text }) => text),
        this.remark,
        screen.question?.prompt ?? "",
      ].join(". "),
    );
    clearTimeout(this.pause);
    this.pause = 0;
    if (screen.is_waiting)
      this.awaitBots(
        matchMedia("(prefers-reduced-motion: reduce)").matches ? 120 : screen.turn === 0 ? 350 : 750,
      );
    this.tick(0);
  }

  /** Bots move one at a time, slowly enough to be followed. @param {number} delay */
  awaitBots(delay) {
    this.pause = window.setTimeout(() => {
      this.pause = 0;
      this.send({ do: "advance" });
    }, delay);
  }

  /** @param {Screen} screen */
  frame(screen) {
    document.title = `${screen.game.name} · Cardwright`;
    const keys =
      "Click or tap a card, or press the key shown on it. Enter confirms a selection, Escape clears it, and Backspace undoes. To see why a figure is what it is, click a score or a card that you cannot pick; for any other card, press Why? first, or right-click it.";
    const close = make("form", { method: "dialog" }, make("button", { class: "primary" }, "Close"));
    const rules = make(
      "dialog",
      {},
      make("h2", {}, screen.game.name),
      make("p", {}, screen.game.help || screen.game.about),
      make("p", {}, keys),
      close,
    );
    const tools = [
      this.hint,
      this.why,
      this.undo,
      make("button", { id: "help", onclick: () => rules.showModal() }, "Help"),
      paletteSwitch(),
    ];
    const title = make("h1", {}, screen.game.name, make("small", {}, ` seed ${screen.seed}`));
    const header = make(
      "header",
      {},
      make("a", { href: "#/" }, "‹ Games"),
      title,
      screen.seats.length === 1 && this.clock,
      make("div", { class: "tools" }, tools),
    );
    byId("app").replaceChildren(
      make("div", { class: "table" }, header, this.stage, this.bar, this.log, rules),
    );
  }

  /** @param {Screen | null} before the screen that scores are compared with */
  draw(before) {
    const screen = this.screen;
    if (!screen) return;
    const focused =
      document.activeElement instanceof HTMLElement ? document.activeElement.dataset["position"] : undefined;
    const keys = this.keys();
    const keyName = (/** @type {number} */ position) =>
      keys[position]?.replace(/^(Key.)$/, (code) => layout?.get(code) ?? code).replace(/^(Key|Digit)/, "") ??
      "";
    const choosing = {
      selected: this.selected,
      hinted: this.hinted,
      keyName,
      pick: (/** @type {number} */ position) => this.pick(position),
    };
    this.stage.replaceChildren(drawBoard(screen, before, choosing));
    const isOnBoard = (/** @type {number} */ position) =>
      this.stage.querySelector(`[data-position="${position}"]`);
    const options = screen.question?.options ?? [];
    const others = options.map(
      ({ label }, position) =>
        !isOnBoard(position) && optionButton(screen, position, choosing, { class: "option word" }, label),
    );
    const remark = this.remark && make("span", { id: "remark" }, this.remark);
    this.bar.replaceChildren(make("div", {}, this.prompt(screen), others, remark));
    this.bar.classList.toggle("ended", Boolean(screen.winners));
    this.undo.disabled = !screen.can_undo;
    this.hint.disabled = !screen.question;
    if (focused !== undefined) {
      const find = (/** @type {string} */ selector) =>
        /** @type {HTMLElement | null} */ (document.querySelector(selector));
      (find(`[data-position="${focused}"]`) ?? find("[data-position]"))?.focus({ preventScroll: true });
    }
  }

  /** @param {Screen} screen */
  prompt(screen) {
    const { question, winners } = screen;
    if (winners) {
      const again = make(
        "button",
        { id: "again", class: "primary", onclick: () => this.send({ do: "again" }) },
        "Play again",
      );
      return [make("strong", { id: "ending" }, ending(screen, winners)), again];
    }
    if (!question) {
      const lastMove = screen.log.findLast(({ kind }) => kind === "action")?.text ?? "";
      return [
        make(
          "span",
          { class: "waiting" },
          screen.fault ? "A script failed. Mend it and restart, or undo." : `${lastMove} …`,
        ),
      ];
    }
    const { min, max } = question;
    const confirm = {
      id: "confirm",
      class: "primary",
      disabled: this.selected.length < min,
      onclick: () => this.confirm(),
    };
    const count =
      (max > 1 || min < 1) &&
      make(
        "span",
        { class: "waiting" },
        `${this.selected.length} of ${min === max ? max : `${min} to ${max}`}`,
      );
    return [
      make("strong", { id: "prompt" }, question.prompt),
      count,
      min < max && make("button", confirm, "Done"),
    ];
  }

  /** The key for each option: in a grid, the one at its place. */
  keys() {
    const { screen } = this;
    const options = screen?.question?.options ?? [];
    const grid = screen?.zones.find(
      (zone) =>
        isGrid(screen, zone) && options.every(({ card }) => zone.cards.some((held) => held?.id === card)),
    );
    if (!grid) return KEYS_IN_ORDER.slice(0, options.length);
    return options
      .map(({ card }) => grid.cards.findIndex((held) => held?.id === card))
      .map((place) => KEY_ROWS[place % 3]?.[Math.floor(place / 3)]);
  }

  /** @param {number} position */
  pick(position) {
    const question = this.screen?.question;
    if (!question || this.isBusy) return;
    const card = question.options[position]?.card;
    if (this.isAskingWhy && card != null) return void this.explain({ card });
    this.selected = this.selected.includes(position)
      ? this.selected.filter((other) => other !== position)
      : [...this.selected, position];
    this.remark = "";
    if (question.max > 1) this.draw(null);
    if (this.selected.length === question.max) this.confirm();
  }

  confirm() {
    if (this.screen?.question && this.selected.length >= this.screen.question.min)
      this.send({ do: "answer", positions: this.selected });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      event.repeat ||
      document.querySelector("dialog[open]")
    )
      return;
    const position = this.keys().indexOf(event.code);
    if (position >= 0) this.pick(position);
    else if (event.code === "Backspace" && this.screen?.can_undo) this.send({ do: "undo" });
    else if (
      event.code === "Enter" &&
      !(event.target instanceof Element && event.target.closest("button, a, summary"))
    )
      this.confirm();
    else if (event.code === "Escape") {
      this.selected = [];
      this.askWhy(false);
    } else return;
    event.preventDefault();
  }

  /** A game alone is timed while its page is in sight. @param {number} seconds */
  tick(seconds) {
    if (this.screen?.seats.length !== 1) return;
    const key = `seconds ${this.id}`;
    const total =
      Number(localStorage.getItem(key)) + (this.screen.question && !document.hidden ? seconds : 0);
    localStorage.setItem(key, String(total));
    this.clock.textContent = `${Math.floor(total / 60)}:${String(total % 60).padStart(2, "0")}`;
  }
}

/** @param {Screen} screen @param {string[]} winners */
function ending(screen, winners) {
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
