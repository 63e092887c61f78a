// Lays out a screen's zones and seats, and lets the eye follow cards from one screen to the next.

import { face, make, spokenName } from "./dom.js";

/** @import { Card, Screen, Seat, Zone } from "./types.js" */

/**
 * How the open question shows on the board.
 * @typedef {{ selected: number[], hinted: number[], keyName: (position: number) => string,
 *   pick: (position: number) => void }} Choosing
 */

const FLIGHT_MS = 420;

/** @param {Screen} screen @param {Card | null} card */
function positionOf(screen, card) {
  return screen.question?.options.findIndex((option) => card && option.card === card.id) ?? -1;
}

/**
 * A large shared zone that keeps its places is laid out in three rows, like the keys.
 * @param {Screen} screen @param {Zone} zone
 */
export function isGrid(screen, zone) {
  return (
    zone.keep_places &&
    zone.owner === null &&
    zone.cards.length > 0 &&
    (screen.seats.length === 1 || zone.cards.length >= 9)
  );
}

/** @param {Screen} screen @param {Card | null} card @param {Choosing} choosing */
function cardElement(screen, card, choosing) {
  if (!card) return make("div", { class: "card back", role: "img", "aria-label": "A hidden card" });
  const position = positionOf(screen, card);
  const shared = {
    "aria-label": spokenName(card),
    title: card.details && spokenName(card),
    "data-label": card.label,
    "data-card": String(card.id),
  };
  if (position < 0)
    return make("div", { class: "card", role: "img", tabindex: card.details && "-1", ...shared }, face(card));
  return optionButton(screen, position, choosing, { class: "card option", ...shared }, face(card));
}

/**
 * @param {Screen} screen @param {number} position @param {Choosing} choosing
 * @param {Record<string, string>} attributes @param {Node | string} content
 */
export function optionButton(screen, position, choosing, attributes, content) {
  const key = choosing.keyName(position);
  const isToggle = (screen.question?.max ?? 1) > 1;
  const state = {
    "data-position": position,
    "data-hinted": choosing.hinted.includes(position),
    "aria-pressed": isToggle && String(choosing.selected.includes(position)),
    // The second click of a double click would land on the next question's card.
    onclick: (/** @type {Event} */ event) =>
      (isToggle || /** @type {MouseEvent} */ (event).detail < 2) && choosing.pick(position),
  };
  return make(
    "button",
    { ...attributes, ...state },
    content,
    key && make("kbd", { "aria-hidden": "true" }, key),
  );
}

/** @param {Screen} screen @param {Zone} zone @param {Choosing} choosing */
function zoneElement(screen, zone, choosing) {
  const hasOptions = zone.cards.some((card) => positionOf(screen, card) >= 0);
  const isStack = !hasOptions && (zone.stacked || (zone.visible === "none" && zone.cards.length > 4));
  const top = zone.stacked
    ? zone.cards.slice(-1)
    : zone.cards.slice(0, 1).map((card) => (zone.cards.includes(null) ? card : null));
  const isOwnHand = zone.owner === screen.seat && zone.visible === "owner";
  const isFan = !hasOptions && !isStack && zone.visible !== "all" && !isOwnHand;
  const kinds = {
    stack: isStack,
    fan: isFan,
    grid: isGrid(screen, zone),
    offered: hasOptions,
    own: isOwnHand,
    empty: zone.cards.length === 0,
  };
  const classes = Object.entries(kinds).flatMap(([kind, applies]) => (applies ? [kind] : []));
  const name = zone.name.replaceAll("_", " ");
  const cards = make(
    "div",
    { class: "cards" },
    (isStack ? top : zone.cards).map((card) => cardElement(screen, card, choosing)),
  );
  cards.style.setProperty("--columns", String(Math.ceil(zone.cards.length / 3)));
  cards.style.setProperty("--count", String(zone.cards.length));
  const attributes = {
    "data-zone": `${zone.owner ?? ""}.${zone.name}`,
    "data-count": zone.cards.length,
    role: "group",
  };
  const title = make("h3", {}, name, make("span", {}, ` ${zone.cards.length}`));
  return make(
    "div",
    {
      class: `zone ${classes.join(" ")}`,
      "aria-label": zone.owner ? `${zone.owner}'s ${name}` : name,
      ...attributes,
    },
    title,
    cards,
  );
}

/** @param {string[]} stats */
function chips(stats) {
  return stats.map((stat) => make("span", { class: "chip" }, stat));
}

/** @param {Screen} screen @param {Seat} seat @param {Screen | null} before */
function plate(screen, seat, before) {
  const change = seat.score - (before?.seats.find(({ name }) => name === seat.name)?.score ?? seat.score);
  const isOnTurn =
    screen.turn > 0 && !screen.winners && screen.on_turn === seat.name && screen.seats.length > 1;
  const delta =
    change !== 0 &&
    make("span", { class: `delta ${change > 0 ? "up" : "down"}` }, change > 0 ? `+${change}` : `−${-change}`);
  return make(
    "div",
    { class: `plate ${isOnTurn ? "on-turn" : ""}` },
    make("h2", {}, seat.name, make("small", {}, seat.name === screen.seat ? " you" : ` ${seat.player}`)),
    make(
      "button",
      {
        class: "score",
        "aria-label": `Score ${seat.score}`,
        "data-score": seat.name,
        title: "Why this score?",
      },
      String(seat.score),
      delta,
    ),
    chips(seat.stats),
  );
}

/** @param {Screen} screen @param {Screen | null} before @param {Choosing} choosing */
export function drawBoard(screen, before, choosing) {
  /** @param {string | null} owner */
  const zonesOf = (owner) => screen.zones.filter((zone) => zone.owner === owner);
  /** @param {Zone[]} zones */
  const drawn = (zones) => zones.map((zone) => zoneElement(screen, zone, choosing));
  /** @param {Seat} seat */
  const side = (seat) => {
    const isOwn = seat.name === screen.seat;
    // Hands lie at the table's edge, and what is in play towards its middle.
    const rank = (/** @type {Zone} */ zone) =>
      zone.stacked ? 1 : (zone.visible === "all") === isOwn ? 0 : isOwn ? 2 : -1;
    const zones = drawn(zonesOf(seat.name).sort((one, other) => rank(one) - rank(other)));
    return make(
      "section",
      { class: `side ${isOwn ? "mine" : "theirs"}` },
      plate(screen, seat, before),
      make("div", { class: "zones" }, zones),
    );
  };
  const own = screen.seats.findIndex((seat) => seat.name === screen.seat);
  const others = [...screen.seats.slice(own + 1), ...screen.seats.slice(0, own)];
  const middle = make(
    "section",
    { class: "middle", "aria-label": "Shared" },
    drawn(zonesOf(null)),
    chips(screen.stats),
  );
  const classes = `board ${others.length === 0 ? "solo" : ""} ${screen.turn === 0 ? "setup" : ""}`;
  const rivals = others.length > 0 && make("div", { class: "rivals" }, others.map(side));
  return make("div", { class: classes }, rivals, middle, screen.seats.slice(own, own + 1).map(side));
}

/** @typedef {{ zone: string, label: string, box: DOMRect, element: HTMLElement }} Spot */
/** @typedef {{ spots: Spot[], zones: Map<string, { count: number, box: DOMRect }> }} Layout */

/** @param {HTMLElement} root @returns {Layout} */
export function measure(root) {
  /** @type {Layout} */
  const layout = { spots: [], zones: new Map() };
  for (const zone of /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll("[data-zone]"))) {
    const name = zone.dataset["zone"] ?? "";
    const cards = [.../** @type {NodeListOf<HTMLElement>} */ (zone.querySelectorAll(".card"))];
    layout.zones.set(name, {
      count: Number(zone.dataset["count"]),
      box: (cards.at(-1) ?? zone).getBoundingClientRect(),
    });
    layout.spots.push(
      ...cards.map((element) => ({
        zone: name,
        label: element.dataset["label"] ?? "",
        box: element.getBoundingClientRect(),
        element,
      })),
    );
  }
  return layout;
}

/**
 * A view's card ids do not last, so a card is followed by its label: within its zone first, then
 * from any other, and failing that from a zone that has just lost one.
 * @param {Layout} before @param {Layout} after
 */
export function animateMoves(before, after) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const left = new Set(before.spots);
  /** @param {(old: Spot) => boolean} fits */
  const take = (fits) => [...left].find((old) => fits(old) && left.delete(old));
  /** @param {string} zone */
  const growth = (zone) => (after.zones.get(zone)?.count ?? 0) - (before.zones.get(zone)?.count ?? 0);
  const stayed = after.spots.map((spot) => take((old) => old.zone === spot.zone && old.label === spot.label));
  const source = [...before.zones].find(([zone]) => growth(zone) < 0)?.[1];
  after.spots.forEach((spot, index) => {
    const moved = stayed[index] ?? take((old) => old.label !== "" && old.label === spot.label);
    const from = moved?.box ?? (growth(spot.zone) >= 0 ? source?.box : undefined);
    if (!from || from.width === 0 || spot.box.width === 0) return;
    const [x, y] = [from.left - spot.box.left, from.top - spot.box.top];
    if (Math.abs(x) + Math.abs(y) < 2) return;
    const start = {
      transform: `translate(${x}px, ${y}px) scale(${Math.min(from.width / spot.box.width, 2)})`,
      transformOrigin: "0 0",
      zIndex: 5,
    };
    spot.element.animate([start, { transformOrigin: "0 0", zIndex: 5 }], {
      duration: FLIGHT_MS,
      easing: "cubic-bezier(.3,.7,.3,1)",
    });
  });
}
