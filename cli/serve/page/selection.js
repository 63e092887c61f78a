// What the person has picked so far of one question, and what they can pick next.

/** @import { Card, Question } from "./types.js" */

export class Selection {
  /** Positions among the options. @type {number[]} */ picks = [];
  /** Of a pair, the card that waits for its partner. @type {number | null} */ held = null;

  /** @param {Question | null} question @param {Set<number>} onTable the ids of the screen's cards */
  constructor(question, onTable) {
    this.question = question;
    this.options = question?.options ?? [];
    /** A pair of cards is picked on the board, first one card and then the other. */
    this.isPairing =
      this.options.length > 0 && this.options.every(({ paired }) => paired?.every((id) => onTable.has(id)));
    /** @type {Map<number, number>} */
    this.positions = new Map();
    this.options.forEach(
      ({ card }, at) =>
        card !== null && onTable.has(card) && !this.positions.has(card) && this.positions.set(card, at),
    );
  }

  /** @param {Card | null} card */
  positionOf(card) {
    if (!this.isPairing) return card ? this.positions.get(card.id) : undefined;
    const at = this.options.findIndex(({ paired }) => paired?.[0] === this.held && paired[1] === card?.id);
    return at < 0 ? undefined : at;
  }

  /** @param {string} name */
  positionOfSeat(name) {
    const at = this.options.findIndex(({ seat }) => seat === name);
    return at < 0 ? undefined : at;
  }

  /** Whether picking it starts a pair, or puts one down. @param {Card | null} card */
  isItem(card) {
    return (
      this.isPairing &&
      this.positionOf(card) === undefined &&
      this.options.some(({ paired }) => paired?.[0] === card?.id)
    );
  }

  /** @param {Card | null} card */
  offers(card) {
    return this.positionOf(card) !== undefined || this.isItem(card);
  }

  /** @param {Card | null} card */
  isActing(card) {
    return card !== null && card.id === (this.held ?? this.question?.acting);
  }

  /** Whether the question cannot be answered without seeing it. @param {Card | null} card */
  concerns(card) {
    const isPaired = () => this.options.some(({ paired }) => card && paired?.includes(card.id));
    return this.offers(card) || this.isActing(card) || (this.isPairing && isPaired());
  }

  /** Whether the option at `position` needs a button, since no card on the board stands for it. @param {number} position */
  isWord(position) {
    if (this.isPairing) return this.picks.includes(position);
    return this.positions.get(this.options[position].card ?? 0) !== position;
  }

  /** Such as a bid, for which the hand is read and not played. One or two words are more likely a pass or a draw. */
  get isAmongWords() {
    return this.options.length > 2 && this.positions.size === 0 && this.question?.acting === null;
  }

  /** One pick answers at once, and so does a whole group, which may be a race. Any other selection is confirmed. */
  get needsConfirming() {
    const { min, max, smallest_group } = this.question ?? { min: 1, max: 1, smallest_group: null };
    return min < max || this.isPairing || (max > 1 && smallest_group === null);
  }

  /** Half a pair is not, or confirming would drop it unseen. */
  get isComplete() {
    const [{ question }, count] = [this, this.picks.length];
    return (
      question !== null &&
      this.held === null &&
      count >= question.min &&
      count <= question.max &&
      (count === 0 || count >= (question.smallest_group ?? 0))
    );
  }

  /** Such as "1 of up to 3". */
  get progress() {
    const { min, max, smallest_group } = this.question ?? { min: 1, max: 1, smallest_group: null };
    const least = smallest_group ?? min;
    const wanted = least === max ? String(max) : `${least || "up"} to ${max}`;
    const joint = least === max || least === 0 ? " of" : " picked; it takes";
    return `${this.picks.length}${joint} ${wanted}${min === 0 && least > 0 ? ", or none" : ""}`;
  }

  /** @param {number} position */
  toggle(position) {
    // An item can be in only one pair, so a new pair takes the place of its old one.
    const itemOf = (/** @type {number} */ at) => this.options[at]?.pair?.[0] ?? -1 - at;
    const others =
      this.question?.max === 1 ? [] : this.picks.filter((other) => itemOf(other) !== itemOf(position));
    if (this.picks.includes(position)) this.picks = this.picks.filter((other) => other !== position);
    else if (others.length < (this.question?.max ?? 0)) this.picks = [...others, position];
    this.held = null;
  }

  /** @param {number} card */
  hold(card) {
    this.held = this.held === card ? null : card;
  }

  /** Gives whether there was anything to clear. */
  clear() {
    const hadAny = this.picks.length > 0 || this.held !== null;
    [this.picks, this.held] = [[], null];
    return hadAny;
  }
}
