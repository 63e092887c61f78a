// The order in which a person's own cards lie.

/** @import { Card } from "./types.js" */

/** No param can have this name. */
export const BY_LABEL = "-";

const collator = new Intl.Collator(undefined, { numeric: true });

/** @param {Card} card @param {string} name */
function valueOf(card, name) {
  return name === BY_LABEL ? card.label : card.params.find(([own]) => own === name)?.[1];
}

/** @param {unknown} one @param {unknown} other */
function compare(one, other) {
  if (typeof one === "number" && typeof other === "number") return one - other;
  return collator.compare(String(one ?? ""), String(other ?? ""));
}

/** The params and values that these cards have. @param {Card[]} cards */
export function sortKeys(cards) {
  return [...new Set(cards.flatMap((card) => card.params.map(([name]) => name)))];
}

/**
 * Ties go by the cards' figures, so that a suit is in the order of its ranks.
 * @param {(Card | null)[]} cards @param {string} key with none, they stay as they were dealt
 */
export function sorted(cards, key) {
  const known = cards.filter((card) => card !== null);
  if (!key) return cards;
  const isFigure = (/** @type {string} */ name) =>
    known.every((card) => typeof (valueOf(card, name) ?? 0) === "number");
  const keys = [key, ...sortKeys(known).filter(isFigure), BY_LABEL];
  known.sort(
    (one, other) => keys.map((name) => compare(valueOf(one, name), valueOf(other, name))).find(Boolean) ?? 0,
  );
  return [...known, ...cards.filter((card) => card === null)];
}
