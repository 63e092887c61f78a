// Lays out a screen: each side's rows facing across the shared zones, or the seats round a trick.
//
// The options and the person's hand are always drawn. Other zones are folded into a count beside their seat's score
// where the screen is small or full, and open from there. The front rows are the last to go.

import { markCutTexts } from "./card.js";
import { make } from "./dom.js";
import { COMFORTABLE_WIDTH, tight } from "./fit.js";
import { commonPlate, plate } from "./plates.js";
import { Zones, isOwnHand } from "./zones.js";

/** @import { Fitter } from "./fit.js" */
/** @import { Selection } from "./selection.js" */
/** @import { Screen, Seat, Status, Zone } from "./types.js" */

/** @typedef {{ rivals: HTMLElement, stage: HTMLElement, mine: HTMLElement, fitter: Fitter }} Places */

export class Board {
  /** @param {Screen} screen @param {Selection} selection @param {Status | null} status @param {string} sortKey */
  constructor(screen, selection, status, sortKey) {
    this.screen = screen;
    this.status = status;
    this.selection = selection;
    this.trick = screen.zones.find((zone) => zone.played_by);
    this.zones = new Zones(screen, selection, sortKey);
    screen.zones.filter((zone) => this.startsFolded(zone)).forEach((zone) => this.zones.folded.add(zone));
  }

  /** @param {Places} places */
  draw(places) {
    const [{ stage, fitter }, { zones }] = [places, this];
    stage.classList.remove("only-options");
    const redraw = () => {
      this.drawInto(places);
      return fitter.fit();
    };
    let width = redraw();
    const spare = this.screen.zones.filter((zone) => !this.isEssential(zone) && !zones.folded.has(zone));
    /** Keeps a change only if it makes the cards wider, or nothing fits yet. @param {(isOn: boolean) => void} change */
    const attempt = (change) => {
      const before = width;
      change(true);
      width = redraw();
      if (before === 0 || width > before) return;
      change(false);
      width = redraw();
    };
    // Beside a market, a shared pile is where cards go, and not what is played on.
    const hasMarket = this.screen.zones.some((zone) => this.isMarket(zone));
    const minor = spare.filter((zone) => !zones.hasFaces(zone) || (hasMarket && zone.stacked));
    if (width < COMFORTABLE_WIDTH && minor.length > 0)
      attempt((isOn) => minor.forEach((zone) => zones.folded[isOn ? "add" : "delete"](zone)));
    // Once a seat's rows lie side by side they stay so, or the table would rearrange at every move.
    if (width < COMFORTABLE_WIDTH && stage.matches(":not(.is-packed):has(.half .row + .row)"))
      attempt((isOn) => stage.classList.toggle("is-packed", isOn));
    const depth = (/** @type {Zone} */ zone) => (zone.owner === null ? 1.5 : Math.floor(this.rowOf(zone)));
    const size = (/** @type {Zone} */ zone) => zones.laidOut(zone).length;
    const furthest = spare.filter((zone) => zones.hasFaces(zone));
    furthest.sort((one, other) => depth(other) - depth(one) || size(other) - size(one));
    for (const zone of furthest) {
      if (width > 0) break;
      zones.folded.add(zone);
      width = redraw();
    }
    while (width === 0 && fitter.shrinkMarket()) width = fitter.fit();
    if (width === 0) {
      stage.classList.add("only-options");
      fitter.fit();
    }
    fitter.settle();
    markCutTexts(stage);
    stage.querySelector(".board .option")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Zone} zone */
  isEssential(zone) {
    return (
      zone === this.trick ||
      this.isMarket(zone) ||
      zone.cards.some((card) => this.selection.concerns(card)) ||
      (isOwnHand(this.screen, zone) && zone.cards.length > 0)
    );
  }

  /** A shared zone whose cards keep their places. It has a place and a size of its own, so that it stays still. @param {Zone} zone */
  isMarket(zone) {
    const keepsPlaces = zone.empty_piles !== null || zone.keep_places;
    return (
      keepsPlaces &&
      zone.owner === null &&
      zone.visible === "all" &&
      zone.cards.length > 0 &&
      this.screen.seats.length > 1
    );
  }

  /** @param {Zone} zone */
  startsFolded(zone) {
    const { seats } = this.screen;
    if (this.trick && zone.stacked) return !this.isEssential(zone);
    const hasRoom = !tight.matches && seats.length === 2 && !this.trick;
    const isWorthAPlace =
      zone.visible === "all" ? !zone.stacked && zone.owner !== null : zone.cards.length > 0;
    return !this.isEssential(zone) && !this.zones.hasFaces(zone) && !(hasRoom && isWorthAPlace);
  }

  /** Where the game does not say, each open zone has a row, with the active ones in front. @param {Zone} zone */
  rowOf(zone) {
    if (zone.row !== null) return zone.row;
    if (zone.visible !== "all" || zone.stacked) return Infinity;
    const kinds = [...new Set(this.screen.zones.map(({ name }) => name))];
    return (zone.is_active ? 1 : 2) + (1 + kinds.indexOf(zone.name)) / 100;
  }

  /** @param {string | null} owner */
  zonesOf(owner) {
    const isApart = (/** @type {Zone} */ zone) =>
      zone === this.trick || this.isMarket(zone) || isOwnHand(this.screen, zone);
    return this.screen.zones.filter(
      (zone) => zone.owner === owner && !this.zones.folded.has(zone) && !isApart(zone),
    );
  }

  /** @param {string} kind @param {Zone[]} zones */
  row(kind, zones) {
    return make(
      "div",
      { class: `row ${kind}` },
      zones.map((zone) => this.zones.draw(zone)),
    );
  }

  /** One seat's rows, from the front. Its piles lie beside the last. @param {Seat} seat */
  rowsOf(seat) {
    const zones = this.zonesOf(seat.name);
    const ranks = [...new Set(zones.map((zone) => this.rowOf(zone)))].sort((one, other) => one - other);
    const rows = ranks.map((rank) => zones.filter((zone) => this.rowOf(zone) === rank));
    if (rows.length > 1 && ranks.at(-1) === Infinity) rows.at(-2)?.push(...(rows.pop() ?? []));
    return rows.map((row) => this.row("", row));
  }

  /** @param {Places} places */
  drawInto({ rivals, stage, mine }) {
    const { screen, trick, zones } = this;
    // A watcher sits behind the first seat.
    const own = Math.max(
      0,
      screen.seats.findIndex((seat) => seat.name === screen.seat),
    );
    const [near, ...others] = [...screen.seats.slice(own), ...screen.seats.slice(0, own)];
    const far =
      others.length === 1
        ? this.rowsOf(others[0])
        : [
            this.row(
              "",
              others.flatMap(({ name }) => this.zonesOf(name)),
            ),
          ];
    const plates = [...(trick ? [] : others.map((seat) => plate(this, seat))), ...commonPlate(this)];
    const market = screen.zones.filter((zone) => this.isMarket(zone));
    const board = make(
      "div",
      { class: "board" },
      // Above a market they would move it, each time that one of them grew.
      market.length > 0 && make("div", { class: "plates" }, plates.splice(0)),
      make("div", { class: "half theirs" }, far),
      trick && this.round(trick, near, others),
      this.row("shared", this.zonesOf(null)),
      make("div", { class: "half mine" }, this.rowsOf(near)),
    );
    const held = screen.zones.filter((zone) => isOwnHand(screen, zone) && !zones.folded.has(zone));
    stage.replaceChildren(this.row("market", market), board, this.row("held", held));
    rivals.replaceChildren(...plates);
    mine.replaceChildren(plate(this, near));
  }

  /** The seats round a trick, clockwise from the person's, each behind its card. @param {Zone} trick @param {Seat} near @param {Seat[]} others */
  round(trick, near, others) {
    /** @param {Seat | null} seat */
    const slot = (seat) => {
      const cards = trick.cards.filter((_, at) => (trick.played_by?.[at] ?? null) === (seat?.name ?? null));
      const drawn = cards.map((card) => {
        const element = this.zones.card(card, 1, false);
        if (card === trick.cards[0]) element.append(make("span", { class: "badge" }, "led"));
        return element;
      });
      const label = seat ? `Played by ${seat.label}` : trick.label;
      return (
        (seat || cards.length > 0) &&
        make("div", { class: "slot", role: "group", "aria-label": label, "data-seat": seat?.name }, drawn)
      );
    };
    const [left, right] = others.length > 1 ? [others[0], others[others.length - 1]] : [];
    const opposite = others.filter((seat) => seat !== left && seat !== right);
    /** @param {string} side @param {Seat} [seat] */
    const place = (side, seat) =>
      seat && make("div", { class: `place ${side}` }, plate(this, seat), slot(seat));
    return make(
      "div",
      {
        class: "zone trick",
        role: "group",
        "aria-label": trick.label,
        "data-zone": `.${trick.name}`,
        "data-count": trick.cards.length,
      },
      place("left", left),
      make(
        "div",
        { class: "opposite" },
        opposite.map((seat) => plate(this, seat)),
      ),
      make("div", { class: "middle" }, make("div", {}, opposite.map(slot)), slot(null), slot(near)),
      place("right", right),
    );
  }
}
