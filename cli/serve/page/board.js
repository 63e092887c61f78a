// Lays out a screen's zones and seats.
//
// The options and the person's hand are always drawn. Other zones are folded into a count beside their seat's score
// where the screen is small or full, and open from there.

import { face, markCutTexts, spokenName } from "./card.js";
import { make } from "./dom.js";
import { COMFORTABLE_WIDTH, fit, tight } from "./fit.js";
import { sorted } from "./sorting.js";

/** @import { Card, Screen, Seat, Zone } from "./types.js" */

/** @typedef {{ rivals: HTMLElement, stage: HTMLElement, mine: HTMLElement }} Places */

/** Of another's hand, no more backs than this are drawn. */
const MAX_BACKS = 8;
/** In a zone with more cards than this, like cards lie in one heap. */
const MAX_LOOSE = 5;

/** @param {Screen} screen @param {Zone} zone */
export function isOwnHand(screen, zone) {
  return zone.owner === screen.seat && zone.visible === "owner" && !zone.stacked;
}

/** @param {Screen} screen @param {Zone} zone */
export function zoneName(screen, zone) {
  const owner = zone.owner === null ? "" : zone.owner === screen.seat ? "your " : `${zone.owner}'s `;
  return owner + zone.name.replaceAll("_", " ");
}

export class Board {
  /** @param {Screen} screen @param {Screen | null} before for the change in each score @param {string} sortKey */
  constructor(screen, before, sortKey) {
    this.screen = screen;
    this.before = before;
    this.sortKey = sortKey;
    /** The position among the options of each card's id. */
    this.positions = new Map(
      screen.question?.options.map(({ card }, at) => /** @type {const} */ ([card, at])).reverse(),
    );
    this.folded = new Set(screen.zones.filter((zone) => this.startsFolded(zone)));
  }

  /** @param {Places} places */
  draw(places) {
    const { stage } = places;
    stage.classList.remove("only-options");
    const redraw = () => {
      this.drawInto(places);
      return fit(stage);
    };
    let width = redraw();
    const spare = this.screen.zones.filter((zone) => !this.isEssential(zone) && !this.folded.has(zone));
    // Backs and empty places go first, if that makes the cards wider; then, only if nothing fits, the fullest zone.
    const faceless = spare.filter((zone) => !this.hasFaces(zone));
    if (width < COMFORTABLE_WIDTH && faceless.length > 0) {
      const before = width;
      faceless.forEach((zone) => this.folded.add(zone));
      width = redraw();
      if (before > 0 && width === before) {
        faceless.forEach((zone) => this.folded.delete(zone));
        redraw();
      }
    }
    const size = (/** @type {Zone} */ zone) => this.laidOut(zone).length;
    for (const zone of spare
      .filter((zone) => this.hasFaces(zone))
      .sort((one, other) => size(other) - size(one))) {
      if (width > 0) break;
      this.folded.add(zone);
      width = redraw();
    }
    if (width === 0) {
      stage.classList.add("only-options");
      fit(stage);
    }
    markCutTexts(stage);
    stage.querySelector(".board .option")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Card | null} card */
  isOption(card) {
    return card !== null && this.positions.has(card.id);
  }

  /** @param {Zone} zone */
  isEssential(zone) {
    return (
      zone.cards.some((card) => this.isOption(card)) ||
      (isOwnHand(this.screen, zone) && zone.cards.length > 0)
    );
  }

  /** @param {Zone} zone */
  isPile(zone) {
    return zone.stacked || (zone.visible === "none" && zone.cards.length > 4);
  }

  /** Whether it has a card to be seen that bears on play. @param {Zone} zone */
  hasFaces(zone) {
    if (zone.stacked) return zone.owner === null && Boolean(zone.cards.at(-1));
    return zone.visible === "all" ? zone.cards.length > 0 : !this.isPile(zone) && zone.cards.some(Boolean);
  }

  /** @param {Zone} zone */
  startsFolded(zone) {
    const hasRoom = !tight.matches && this.screen.seats.length > 1;
    const isWorthAPlace =
      zone.visible === "all" ? !zone.stacked && this.screen.seats.length === 2 : zone.cards.length > 0;
    return !this.isEssential(zone) && !this.hasFaces(zone) && !(hasRoom && isWorthAPlace);
  }

  /** @param {Places} places */
  drawInto({ rivals, stage, mine }) {
    const { screen } = this;
    const own = screen.seats.findIndex((seat) => seat.name === screen.seat);
    const others = [...screen.seats.slice(own + 1), ...screen.seats.slice(0, Math.max(own, 0))];
    /** @param {string | null} owner @param {(zone: Zone) => boolean} [fits] */
    const zonesOf = (owner, fits = () => true) =>
      screen.zones
        .filter((zone) => zone.owner === owner && !this.folded.has(zone) && fits(zone))
        .map((zone) => this.zone(zone));
    /** @param {string} kind @param {HTMLElement[]} zones */
    const row = (kind, zones) => make("div", { class: `row ${kind}` }, zones);
    const isHeld = (/** @type {Zone} */ zone) => isOwnHand(screen, zone);
    const board = make(
      "div",
      { class: "board" },
      row(
        "theirs",
        others.flatMap(({ name }) => zonesOf(name)),
      ),
      row("shared", zonesOf(null)),
      row(
        "mine",
        zonesOf(screen.seat, (zone) => !isHeld(zone)),
      ),
    );
    stage.replaceChildren(board, row("held", zonesOf(screen.seat, isHeld)));
    const shared = [...screen.stats.map(chip), ...this.counts(null)];
    const common = shared.length > 0 ? [make("div", { class: "plate", "aria-label": "Shared" }, shared)] : [];
    rivals.replaceChildren(...others.map((seat) => this.plate(seat)), ...common);
    mine.replaceChildren(...(own < 0 ? [] : [this.plate(screen.seats[own])]));
  }

  /** The cards of a zone that are drawn, each with how many it stands for. @param {Zone} zone */
  laidOut(zone) {
    const once = (/** @type {(Card | null)[]} */ cards) => cards.map((card) => ({ card, copies: 1 }));
    const options = zone.cards.filter((card) => this.isOption(card));
    if (isOwnHand(this.screen, zone)) return once(sorted(zone.cards, this.sortKey));
    if (options.length > 0 && (zone.stacked || zone.visible !== "all")) return once(options);
    if (this.isPile(zone))
      return once(zone.stacked ? zone.cards.slice(-1) : [zone.cards.includes(null) ? zone.cards[0] : null]);
    if (zone.visible !== "all")
      return once([
        ...zone.cards.filter((card) => !card).slice(0, tight.matches ? 0 : MAX_BACKS),
        ...zone.cards.filter(Boolean),
      ]);
    if (zone.keep_places || zone.cards.length <= MAX_LOOSE) return once(zone.cards);
    /** @type {Map<unknown, { card: Card | null, copies: number }>} */
    const heaps = new Map();
    for (const card of zone.cards) {
      const key = card && !this.isOption(card) ? spokenName(card) : card;
      heaps.set(key, { card, copies: (heaps.get(key)?.copies ?? 0) + 1 });
    }
    return [...heaps.values()];
  }

  /** @param {Zone} zone */
  zone(zone) {
    const { screen } = this;
    const [offered, own] = [zone.cards.some((card) => this.isOption(card)), isOwnHand(screen, zone)];
    const laidOut = this.laidOut(zone);
    const kinds = {
      offered,
      own,
      stack: !offered && this.isPile(zone),
      fan: !offered && !own && !this.isPile(zone) && zone.visible !== "all",
      shown: this.hasFaces(zone),
      // A large shared zone that keeps its places is laid out in three rows, like the keys.
      grid:
        zone.keep_places &&
        zone.owner === null &&
        (screen.seats.length === 1 || zone.cards.length >= 9) &&
        laidOut.length <= 30,
      empty: zone.cards.length === 0,
    };
    const classes = Object.entries(kinds).flatMap(([kind, applies]) => (applies ? [kind] : []));
    // In a turn, what cannot be picked must not look as if it could.
    const isIdle = offered || (own && screen.turn > 0 && screen.question !== null);
    const element = make(
      "div",
      {
        class: `zone ${classes.join(" ")}`,
        role: "group",
        "aria-label": zoneName(screen, zone),
        "data-zone": `${zone.owner ?? ""}.${zone.name}`,
        "data-count": zone.cards.length,
        "data-opens": kinds.stack && zone.cards.filter(Boolean).length > 1 && screen.zones.indexOf(zone),
      },
      make("h3", {}, zoneName(screen, zone), make("span", {}, ` ${zone.cards.length}`)),
      make(
        "div",
        { class: "cards" },
        laidOut.map(({ card, copies }) => this.card(card, copies, isIdle)),
      ),
    );
    element.style.setProperty("--columns", String(Math.ceil(zone.cards.length / 3)));
    return element;
  }

  /** @param {Card | null} card @param {number} copies @param {boolean} isIdle unless it is an option */
  card(card, copies, isIdle) {
    const badge = copies > 1 && make("span", { class: "copies" }, `×${copies}`);
    if (!card) return make("div", { class: "card back", role: "img", "aria-label": "A hidden card" }, badge);
    const position = this.positions.get(card.id);
    const attributes = {
      class: `card ${position !== undefined ? "option" : isIdle ? "is-idle" : ""}`,
      "aria-label": spokenName(card),
      "data-label": card.label,
      "data-card": card.id,
      "data-position": position,
      tabindex: position === undefined && -1,
    };
    return make("button", attributes, face(card), badge);
  }

  /** @param {string | null} owner */
  counts(owner) {
    const { zones } = this.screen;
    return zones
      .filter((zone) => zone.owner === owner && this.folded.has(zone) && zone.cards.length > 0)
      .map((zone) => {
        const [text, opens] = [
          `${zone.name.replaceAll("_", " ")} ${zone.cards.length}`,
          zone.cards.some(Boolean),
        ];
        const attributes = {
          class: "chip count",
          "data-zone": `${owner ?? ""}.${zone.name}`,
          "data-count": zone.cards.length,
          "data-opens": opens && zones.indexOf(zone),
        };
        return make(opens ? "button" : "span", attributes, text);
      });
  }

  /** @param {Seat} seat */
  plate(seat) {
    const { screen, before } = this;
    const change = seat.score - (before?.seats.find(({ name }) => name === seat.name)?.score ?? seat.score);
    const isOnTurn =
      screen.turn > 0 && !screen.winners && screen.on_turn === seat.name && screen.seats.length > 1;
    const who = seat.name === screen.seat ? "you" : seat.player === "human" ? "" : seat.player;
    const score = {
      class: "score",
      "aria-label": `Score ${seat.score}`,
      "data-score": seat.name,
      title: "Why this score?",
    };
    return make(
      "div",
      { class: `plate ${isOnTurn ? "on-turn" : ""}` },
      make("h2", {}, seat.name, who && who !== seat.name && make("small", {}, ` ${who}`)),
      make("button", score, String(seat.score)),
      change !== 0 &&
        make(
          "span",
          { class: `delta ${change > 0 ? "" : "down"}` },
          change > 0 ? `+${change}` : `−${-change}`,
        ),
      seat.stats.map(chip),
      this.counts(seat.name),
    );
  }
}

/** @param {string} stat */
function chip(stat) {
  return make("span", { class: "chip" }, stat);
}
