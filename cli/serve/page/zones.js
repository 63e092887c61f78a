// Draws one zone, and the cards in it.

import { face, spokenName } from "./card.js";
import { make } from "./dom.js";
import { tight } from "./fit.js";
import { sorted } from "./sorting.js";

/** @import { Selection } from "./selection.js" */
/** @import { Card, Screen, Zone } from "./types.js" */

/** Of another's hand, no more backs than this are drawn. */
const MAX_BACKS = 8;
/** In a zone with more cards than this, like cards lie in one heap. */
const MAX_LOOSE = 5;

/** @param {Screen} screen @param {Zone} zone */
export function isOwnHand(screen, zone) {
  return zone.owner === screen.seat && zone.visible === "owner" && !zone.stacked;
}

/** What a seat is called. @param {Screen} screen @param {string} seat */
export function labelOf(screen, seat) {
  return screen.seats.find(({ name }) => name === seat)?.label ?? seat;
}

/** @param {Screen} screen @param {Zone} zone */
export function zoneName(screen, { owner, label }) {
  return (owner === null ? "" : owner === screen.seat ? "your " : `${labelOf(screen, owner)}'s `) + label;
}

export class Zones {
  /** Those that are only a count beside their seat's score. @type {Set<Zone>} */ folded = new Set();

  /** @param {Screen} screen @param {Selection} selection @param {string} sortKey */
  constructor(screen, selection, sortKey) {
    this.screen = screen;
    this.selection = selection;
    this.sortKey = sortKey;
    this.attachments = screen.zones
      .flatMap(({ cards }) => cards)
      .flatMap((card) => (card?.host ? [card] : []));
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

  /** Whether it is drawn under another card, which must itself lie in the open. @param {Card | null} card */
  liesUnder(card) {
    if (!card?.host) return false;
    const isHost = (/** @type {Card | null} */ other) => other?.id === card.host && !other.host;
    const home = this.screen.zones.find(({ cards }) => cards.some(isHost));
    return (
      home !== undefined &&
      home.visible === "all" &&
      !home.stacked &&
      !home.played_by &&
      !this.folded.has(home)
    );
  }

  /** @param {Card | null} card */
  under(card) {
    return this.attachments.filter((other) => other.host === card?.id && this.liesUnder(other));
  }

  /** The cards of a zone that are drawn, each with how many it stands for. @param {Zone} zone */
  laidOut(zone) {
    const once = (/** @type {(Card | null)[]} */ cards) => cards.map((card) => ({ card, copies: 1 }));
    const cards = zone.cards.filter((card) => !this.liesUnder(card));
    const options = cards.filter((card) => this.selection.concerns(card));
    if (isOwnHand(this.screen, zone)) return once(sorted(cards, this.sortKey));
    if (options.length > 0 && (zone.stacked || zone.visible !== "all")) return once(options);
    if (this.isPile(zone))
      return once(zone.stacked ? cards.slice(-1) : [cards.includes(null) ? cards[0] : null]);
    if (zone.visible !== "all") {
      const [hidden, known] = [cards.filter((card) => !card), once(cards.filter(Boolean))];
      if (!tight.matches) return [...once(hidden.slice(0, MAX_BACKS)), ...known];
      // With no back beside them, the known cards would look like the whole hand.
      return hidden.length > 0 && known.length > 0
        ? [{ card: null, copies: hidden.length }, ...known]
        : known;
    }
    if (
      zone.keep_places ||
      zone.empty_piles ||
      cards.length <= (tight.matches && !zone.is_active ? 1 : MAX_LOOSE)
    )
      return once(cards);
    /** @type {Map<unknown, { card: Card | null, copies: number }>} */
    const heaps = new Map();
    for (const card of cards) {
      const key =
        card && !this.selection.concerns(card) && this.under(card).length === 0
          ? `${spokenName(card)} ${this.standsFor(card) !== undefined}`
          : card;
      heaps.set(key, { card, copies: (heaps.get(key)?.copies ?? 0) + 1 });
    }
    return [...heaps.values()];
  }

  /** @param {Zone} zone */
  draw(zone) {
    const { screen } = this;
    const [offered, own] = [
      zone.cards.some((card) => this.selection.concerns(card)),
      isOwnHand(screen, zone),
    ];
    const laidOut = this.laidOut(zone);
    const kinds = {
      offered,
      own,
      stack: !offered && this.isPile(zone),
      fan: !offered && !own && !this.isPile(zone) && zone.visible !== "all",
      shown: this.hasFaces(zone),
      // A game of one seat lays a zone that keeps its places in three rows, like the keys.
      grid: zone.keep_places && zone.owner === null && screen.seats.length === 1 && laidOut.length <= 30,
      empty: laidOut.length === 0,
    };
    const classes = Object.entries(kinds).flatMap(([kind, applies]) => (applies ? [kind] : []));
    // In a turn, what cannot be picked must not look as if it could.
    const isIdle =
      zone.cards.some((card) => this.selection.offers(card)) ||
      (own && screen.turn > 0 && screen.question !== null && !this.selection.isAmongWords);
    const cards = laidOut.map(({ card, copies }) => {
      const [element, under] = [this.card(card, copies, isIdle), this.under(card)];
      return under.length === 0
        ? element
        : make(
            "div",
            { class: "bundle" },
            element,
            under.map((own) => this.attachment(own)),
          );
    });
    for (const [place, label] of zone.empty_piles ?? [])
      cards.splice(
        place,
        0,
        make(
          "div",
          { class: "card gone", role: "img", "aria-label": `${label}: none left` },
          make("span", {}, label),
          "none left",
        ),
      );
    const opens = kinds.stack && zone.cards.filter(Boolean).length > 1;
    const element = make(
      "div",
      {
        class: `zone ${classes.join(" ")}`,
        role: "group",
        "aria-label": zoneName(screen, zone),
        "data-zone": `${zone.owner ?? ""}.${zone.name}`,
        "data-count": zone.cards.length,
        "data-opens": opens && screen.zones.indexOf(zone),
      },
      make(
        "h3",
        {},
        zoneName(screen, zone),
        make("span", {}, zone.total ? ` · ${zone.total}` : ` ${zone.cards.length}`),
      ),
      make("div", { class: "cards" }, cards),
    );
    element.style.setProperty("--columns", String(Math.ceil(zone.cards.length / 3)));
    return element;
  }

  /**
   * The option that a card picks without being one: its only ability or pending effect, or a like card in the hand,
   * of which the rules may offer just one.
   * @param {Card} card
   */
  standsFor(card) {
    const { screen, selection } = this;
    if (selection.offers(card) || selection.question?.max !== 1) return undefined;
    const own = selection.options.flatMap(({ source }, at) => (source === card.id ? [at] : []));
    if (own.length === 1) return own[0];
    const hand = screen.zones.find((zone) => isOwnHand(screen, zone) && zone.cards.includes(card));
    const twin = hand?.cards.find((other) => other?.face.key === card.face.key && selection.offers(other));
    return selection.positionOf(twin ?? null);
  }

  /** @param {Card} card @param {string} classes @param {string} [count] */
  attributes(card, classes, count = "") {
    const { selection } = this;
    const [position, isItem, isActing] = [
      selection.positionOf(card),
      selection.isItem(card),
      selection.isActing(card),
    ];
    const states = { option: selection.offers(card), "is-acting": isActing, "is-turned": card.is_turned };
    const words = [count, isActing && "acting", card.is_new && "new"].filter(Boolean);
    return {
      class: [
        classes,
        ...Object.entries(states).flatMap(([state, applies]) => (applies ? [state] : [])),
      ].join(" "),
      "aria-label": spokenName(card) + words.map((word) => `. ${word}`).join(""),
      "data-label": card.label,
      "data-card": card.id,
      "data-position": position,
      "data-also": this.standsFor(card),
      "data-item": isItem && card.id,
      tabindex: !states.option && -1,
    };
  }

  /** @param {Card | null} card @param {number} copies @param {boolean} isIdle unless it is an option @returns {HTMLElement} */
  card(card, copies, isIdle) {
    const count = copies > 1 ? `×${copies}` : "";
    const word = card && this.selection.isActing(card) ? "acting" : count || (card?.is_new && "new");
    const badge = word && make("span", { class: "badge", "aria-hidden": "true" }, word);
    if (!card)
      return make(
        "div",
        { class: "card back", role: "img", "aria-label": `A hidden card ${count}`.trim() },
        badge,
      );
    const isDimmed =
      isIdle &&
      !this.selection.offers(card) &&
      !this.selection.isActing(card) &&
      this.standsFor(card) === undefined;
    return make(
      "button",
      this.attributes(card, isDimmed ? "card is-idle" : "card", count),
      face(card),
      badge,
    );
  }

  /** @param {Card} card */
  attachment(card) {
    return make("button", this.attributes(card, "attachment"), card.label);
  }
}
