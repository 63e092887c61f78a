// One game: draws each screen, and makes the person's picks into moves.

import { addressOf, isOwner, isStandalone, setPicture, sleep } from "./api.js";
import { asking, pendingEffects, promptOf, recap, verdict } from "./bar.js";
import { Board } from "./board.js";
import { Connection } from "./connection.js";
import { logItems, readCard, showLog } from "./dialogs.js";
import { announce, byId, make, showNotices } from "./dom.js";
import { Fitter } from "./fit.js";
import { Header, pace } from "./header.js";
import { Input } from "./input.js";
import { inviteIfFresh } from "./invitations.js";
import { assignKeys } from "./keys.js";
import { animateMoves, measure } from "./motion.js";
import { noticesOf } from "./notices.js";
import { nextHolder } from "./pass.js";
import { nameForm, titleOf, waitingText } from "./people.js";
import { Review } from "./review.js";
import { Selection } from "./selection.js";

/** @import { Link } from "./api.js" */
/** @import { Card, Reason, Screen } from "./types.js" */

/** How long another's move stays on the screen, how much longer for each further line, and how long a screen with none. */
const [MOVE_MS, LINE_MS, SLIGHT_MS] = [900, 300, 200];
const MAX_LINES_WAITED_FOR = 6;
const LOOKING = "Pick any card to read it.";

export class Table {
  /** @type {Screen | null} */ screen = null;
  /** @type {Header | null} */ header = null;
  /** @type {Review | null} */ review = null;
  selection = new Selection(null, new Set());
  /** @type {number[]} */ hinted = [];
  /** @type {Map<string, HTMLElement>} */ keys = new Map();
  /** Whether the keyboard was last among the options, and on which. @type {string | undefined} */ focused;
  /** While this is on, the next card that is picked is read and not played. */ isLooking = false;
  isAnswering = false;
  isPassing = false;
  trainingText = "";
  /** As it was before the open move began. */ barAtRest = { window: "", height: 0 };
  /** What the plates and the bar last showed of the people. */ people = "";
  rivals = make("section", { class: "plates", "aria-label": "Other seats" });
  stage = make("div", { class: "stage" });
  mine = make("section", { class: "plates mine", "aria-label": "Near seat" });
  fitter = new Fitter(this.stage);
  lastMove = make("div", {
    id: "last-move",
    role: "group",
    "aria-label": "Since your last answer",
    tabindex: 0,
  });
  allNews = make("button", { id: "all-news", onclick: () => this.screen && showLog(this.screen) }, "All");
  asking = make("div", { class: "asking" });
  remark = make("span", { id: "remark" });
  pending = make("ol", { id: "pending", "aria-label": "Pending effects, the latest first" });
  recap = make("div", { class: "recap" }, this.lastMove, this.allNews);
  playing = [this.recap, this.pending, this.asking];
  bar = make("div", { class: "bar" }, this.playing);
  log = make("ol", { class: "log", "aria-label": "Log", tabindex: 0 });
  preview = make("div", { class: "preview" });

  /** @param {Link} link @param {AbortSignal} signal */
  constructor(link, signal) {
    this.signal = signal;
    this.connection = new Connection(link, signal, {
      show: (screen) => this.show(screen),
      notify: () => this.notify(),
    });
    this.input = new Input(this);
    this.naming = make("div", { class: "notice news" }, nameForm(this.connection));
  }

  open() {
    byId("app").replaceChildren(
      make(
        "p",
        { class: "lost" },
        make("span", { class: "loading" }, "Opening the game … "),
        (isOwner() || isStandalone()) && make("a", { href: "#/" }, "Back to the games"),
      ),
    );
    this.input.listen(this.signal);
    this.connection.watch();
  }

  /** @param {Screen} screen */
  frame(screen) {
    this.header = new Header(this, screen);
    const side = make("section", { class: "side", "aria-label": "Story" }, this.log, this.preview);
    const table = make(
      "main",
      { class: "table" },
      this.header.element,
      this.rivals,
      this.stage,
      this.mine,
      this.bar,
      side,
    );
    // A card that can be seen has a face of its own.
    setPicture(table, screen.back, "face");
    byId("app").replaceChildren(table);
    const resized = new ResizeObserver(() => this.input.redraw());
    resized.observe(table);
    this.signal.addEventListener("abort", () => resized.disconnect());
    inviteIfFresh(screen.id, screen.seat);
  }

  /** Shows what has changed beside the screen: who is there, who is waited for, and any trouble. */
  notify() {
    const { screen, connection } = this;
    showNotices(noticesOf(connection, screen, this.naming));
    if (!screen) return;
    if (isStandalone() && screen.is_shared) this.passOn();
    document.title = titleOf(screen, connection);
    const { status, training } = connection;
    // A hint and a review wait for the bot too.
    const waiting = this.review ? this.review.story : screen.question && this.remark;
    if (waiting && training !== null)
      waiting.textContent = this.trainingText = waitingText(screen, connection);
    else if (this.remark.textContent === this.trainingText) this.remark.textContent = "";
    const people = JSON.stringify([
      status?.presence,
      status?.step === screen.step && status.waiting_for,
      training,
    ]);
    if (people !== this.people && (screen.is_shared || !screen.question) && !screen.winners)
      this.input.redraw();
    this.people = people;
  }

  /** At one screen, it is covered once this person has seen all that came of their move. */
  async passOn() {
    const { link, jobs } = this.connection;
    const holder = jobs === 0 && !this.isPassing && (await nextHolder(link).catch(() => undefined));
    if (!holder || this.isPassing) return;
    this.isPassing = true;
    await sleep(MOVE_MS * pace());
    if (!this.signal.aborted) location.replace(addressOf({ id: link.id }, "pass"));
  }

  /** Gives how long it should stay. @param {Screen} screen */
  show(screen) {
    if (screen.choosing.length > 0) {
      location.replace(addressOf(this.connection.link, "choose"));
      return 0;
    } else if (this.review && screen.winners) return 0;
    this.endReview();
    const before = this.screen;
    if (!before) this.frame(screen);
    const advice = screen.hint?.map((position) => screen.question?.options[position]?.label).join(", ");
    this.remark.textContent = screen.refusal ?? (screen.hint ? `Hint: ${advice || "pick nothing"}` : "");
    this.hinted = screen.hint ?? (screen.refusal || screen.step === before?.step ? this.hinted : []);
    this.display(screen);
    const added = Math.max(0, screen.log_length - (before?.log_length ?? screen.log_length));
    const news = screen.log
      .slice(Math.max(0, screen.log.length - added))
      .filter(({ kind }) => kind !== "zone");
    const next = screen.winners ? verdict(screen, screen.winners) : promptOf(this);
    announce([...news.map(({ text }) => text), this.remark.textContent, next].filter(Boolean).join(". "));
    this.notify();
    const lines = news.filter(
      ({ kind, is_routine }) => ["action", "detail"].includes(kind) && !is_routine,
    ).length;
    const stay = lines === 0 ? SLIGHT_MS : MOVE_MS + LINE_MS * Math.min(lines - 1, MAX_LINES_WAITED_FOR);
    return stay * pace();
  }

  /** Puts a screen on the table, with its cards moving to their new places. @param {Screen} screen */
  display(screen) {
    // A friend's request or a hint must not clear a selection that is half made.
    const isTheSame = screen.step === this.screen?.step && !screen.refusal;
    const { picks, held } = this.selection;
    this.screen = screen;
    this.selection = new Selection(
      screen.question,
      new Set(screen.zones.flatMap(({ cards }) => cards.map((card) => card?.id ?? 0))),
    );
    if (isTheSame) Object.assign(this.selection, { picks, held });
    else this.isAnswering = false;
    if (this.review) this.selection.picks = screen.picked ?? [];
    // A card that is open to be chosen is of the last question.
    if (!isTheSame) document.querySelector("#choose")?.remove();
    const places = measure(byId("app"));
    if (isTheSame) this.input.redraw();
    else this.draw();
    animateMoves(places, measure(byId("app")));
    this.log.replaceChildren(...logItems(screen));
    this.log.scrollTop = this.log.scrollHeight;
  }

  /** @returns {HTMLElement[]} */
  options() {
    return [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".table .option"))];
  }

  draw() {
    const { screen, header } = this;
    if (!screen || !header) return;
    const active = document.activeElement;
    const isRedrawn = [this.rivals, this.stage, this.mine, this.asking].some((part) => part.contains(active));
    if (active instanceof HTMLElement && active !== document.body)
      this.focused = isRedrawn ? (active.dataset["position"] ?? "") : undefined;
    header.update(screen);
    this.lastMove.replaceChildren(...recap(screen));
    this.pending.replaceChildren(...pendingEffects(screen));
    this.asking.replaceChildren(
      ...[header.clock, ...asking(this, screen), this.remark].filter((part) => part instanceof Node),
    );
    this.bar.classList.toggle("ended", Boolean(screen.winners) && !this.review);
    this.preview.replaceChildren();
    this.markSelection();
    this.holdBar(Boolean(screen.question?.can_cancel));
    this.rivals.classList.remove("is-tight");
    const board = new Board(
      screen,
      this.selection,
      this.review ? null : this.connection.status,
      header.sortKey,
    );
    board.draw(this);
    if ([this.rivals, this.asking].some((part) => part.scrollHeight > part.clientHeight + 1)) {
      this.rivals.classList.add("is-tight");
      board.draw(this);
    }
    this.allNews.hidden = this.lastMove.scrollHeight <= this.lastMove.clientHeight + 1;
    this.lastMove.scrollTop = this.lastMove.scrollHeight;
    this.keys = assignKeys(this.review ? [] : this.options(), screen.question?.options ?? []);
    this.markSelection();
    if (this.focused === undefined || document.querySelector("dialog[open]")) return;
    const options = this.options();
    const next =
      options.find(({ dataset }) => dataset["position"] === this.focused) ??
      options[0] ??
      this.asking.querySelector("button");
    next?.focus({ preventScroll: true });
  }

  /** Within a move the recap gives way to a longer question, so that the targets stay where they were. @param {boolean} isInMove */
  holdBar(isInMove) {
    const window = `${innerWidth} ${innerHeight}`;
    const height = isInMove && this.barAtRest.window === window ? this.barAtRest.height : 0;
    this.recap.hidden = false;
    this.bar.style.minHeight = `${height}px`;
    if (!isInMove) this.barAtRest = { window, height: this.bar.offsetHeight };
    this.recap.hidden = height > 0 && this.bar.offsetHeight > height;
    if (this.recap.hidden) this.lastMove.replaceChildren();
  }

  markSelection() {
    const { selection } = this;
    const isToggled =
      selection.needsConfirming || (selection.question?.max ?? 1) > 1 || this.isAnswering || this.review;
    for (const option of this.options()) {
      const { position, item } = option.dataset;
      const own = item
        ? selection.options.flatMap(({ paired }, at) => (paired?.[0] === Number(item) ? [at] : []))
        : [Number(position)];
      option.toggleAttribute(
        "data-hinted",
        own.some((at) => this.hinted.includes(at)),
      );
      if (isToggled)
        option.setAttribute("aria-pressed", String(own.some((at) => selection.picks.includes(at))));
      else option.removeAttribute("aria-pressed");
    }
    document.querySelector("#count")?.replaceChildren(selection.progress);
    document.querySelector("#confirm")?.toggleAttribute("disabled", !selection.isComplete);
    if (this.isAnswering) this.stage.setAttribute("aria-busy", "true");
    else this.stage.removeAttribute("aria-busy");
  }

  /** A hint or an undo, whose button shows that it is under way. @param {string} action @param {HTMLElement} button */
  async ask(action, button) {
    if (button.ariaBusy) return;
    const text = button.textContent;
    [button.ariaBusy, button.textContent] = ["true", `${text}…`];
    await this.connection.send({ do: action });
    [button.ariaBusy, button.textContent] = [null, text];
  }

  /** @param {string} text */
  say(text) {
    this.remark.textContent = text;
    announce(text);
  }

  /** @param {boolean} isOn */
  setLooking(isOn) {
    this.isLooking = isOn;
    this.header?.look.setAttribute("aria-pressed", String(isOn));
    this.remark.textContent = isOn ? LOOKING : "";
    for (const card of this.stage.querySelectorAll("[data-card]:not(.option)"))
      card.setAttribute("tabindex", isOn ? "0" : "-1");
  }

  /** Picks what an element stands for. @param {DOMStringMap} option its dataset */
  pick({ position, also, item, card: id }) {
    const [{ selection }, card] = [this, this.cardOf(id)];
    if (!selection.question || this.isAnswering) return;
    if (card && (this.isLooking || this.review)) return this.read(card);
    if (this.review) return;
    if (item) selection.hold(Number(item));
    else selection.toggle(Number(position ?? also));
    if (!selection.needsConfirming && selection.picks.length === selection.question.max) this.confirm();
    if (selection.isPairing) announce(promptOf(this));
    this.showSelection();
  }

  showSelection() {
    if (this.selection.isPairing) this.draw();
    else this.markSelection();
  }

  async confirm() {
    const [asked, { selection }] = [this.screen, this];
    if (!asked || this.isAnswering || !selection.isComplete) return;
    this.isAnswering = true;
    this.markSelection();
    await this.connection.send({ do: "answer", positions: selection.picks });
    if (this.screen?.step !== asked.step) return;
    // It did not get through.
    this.isAnswering = false;
    this.selection.clear();
    this.showSelection();
  }

  /** @param {unknown} id */
  cardOf(id) {
    return (
      this.screen?.zones.flatMap((zone) => zone.cards).find((card) => card && card.id === Number(id)) ??
      undefined
    );
  }

  /** @param {{ card?: number, score?: string }} subject @param {string} [step] @returns {Promise<Reason>} */
  explain(subject, step = this.screen?.step) {
    const failed = (/** @type {Error} */ error) => ({
      text: `No answer: ${error.message}`,
      amount: null,
      place: null,
      details: [],
    });
    return /** @type {Promise<Reason>} */ (this.connection.call("/why", { step, ...subject })).catch(failed);
  }

  /** @param {Card} card */
  read(card) {
    const step = this.screen?.step;
    const why = {
      ask: () => this.explain({ card: card.id }, step),
      isOpen: this.isLooking || !this.input.isTouched,
    };
    if (this.isLooking) this.setLooking(false);
    // A card's id holds for one screen, and a zone may have been opened at an earlier one.
    const isCurrent = this.cardOf(card.id) === card;
    const option = /** @type {HTMLElement | null} */ (
      isCurrent && !this.review
        ? this.stage.querySelector(`:is(.option, [data-also])[data-card="${card.id}"]`)
        : null
    );
    const offer = !option
      ? undefined
      : {
          verb: option.ariaPressed === "true" && !option.dataset["item"] ? "Put back" : "Choose",
          pick: () => this.pick(option.dataset),
        };
    const isRefused =
      isCurrent && !this.review && document.querySelector(`.is-idle[data-card="${card.id}"]`) !== null;
    readCard(
      card,
      isCurrent ? why : undefined,
      offer,
      isRefused ? "The rules do not let you pick it now." : "",
    );
  }

  startReview() {
    this.review = new Review(this);
    this.bar.replaceChildren(this.review.element);
    this.draw();
    this.review.start();
  }

  endReview() {
    if (!this.review) return;
    this.review = null;
    this.bar.replaceChildren(...this.playing);
    this.focused = "";
    if (this.connection.screen) this.display(this.connection.screen);
  }
}
