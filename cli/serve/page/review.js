// Looking back on a finished game: its stops one by one, a chart of the chances, and the largest swings.

import { namesOf, sidesOf } from "./bar.js";
import { chart } from "./chart.js";
import { announce, make } from "./dom.js";

/** @import { Table } from "./table.js" */
/** @import { Review as Findings, Screen, Stop, Swing } from "./types.js" */

const MAX_LINES = 6;

export class Review {
  /** @type {Findings | null} */ findings = null;
  at = 0;
  chart = make("div", { class: "chart" });
  slider = make("input", { id: "stop", type: "range", min: 0, value: 0, "aria-label": "Point in the game" });
  story = make("p", { id: "stop-story", tabindex: 0 });
  swings = make("ul", { id: "swings", "aria-label": "The largest swings", tabindex: 0 });

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    this.last = /** @type {Screen} */ (table.screen);
    this.slider.addEventListener("input", () => this.goTo(Number(this.slider.value)));
    const steps = make(
      "div",
      { class: "steps" },
      make("button", { id: "earlier", "aria-label": "Earlier", onclick: () => this.step(-1) }, "‹"),
      this.slider,
      make("button", { id: "later", "aria-label": "Later", onclick: () => this.step(1) }, "›"),
      make("button", { id: "end-review", onclick: () => table.endReview() }, "Close"),
    );
    this.element = make(
      "section",
      { class: "review", "aria-label": "Review" },
      this.chart,
      steps,
      this.story,
      this.swings,
    );
  }

  /** Each request plays more games, so the chart sharpens until the work is done. */
  async start() {
    const { connection } = this.table;
    this.slider.focus();
    this.story.textContent = "The bot is playing each position out …";
    try {
      while (this.table.review === this && !this.table.signal.aborted && this.findings?.progress !== 1) {
        const isFirst = this.findings === null;
        connection.isBusy = isFirst;
        this.findings = await connection.call("/review", {});
        connection.isBusy = false;
        this.draw();
        if (isFirst) await this.goTo(0);
      }
    } catch (error) {
      this.story.textContent = `The review stopped: ${error instanceof Error ? error.message : error}`;
    }
  }

  /** @param {number} by */
  step(by) {
    return this.goTo(Math.max(0, Math.min(this.at + by, (this.findings?.stops.length ?? 1) - 1)));
  }

  /** @param {number} at */
  async goTo(at) {
    this.at = at;
    this.draw();
    announce(this.story.textContent ?? "");
    /** @type {Screen} */
    const screen = await this.table.connection.call(`/review/${at}`);
    if (this.at === at && this.table.review === this) this.table.display(screen);
  }

  /** @param {number} value */
  shown(value) {
    return this.findings?.is_of_scores ? value.toFixed(1) : `${Math.round(100 * value)}%`;
  }

  draw() {
    const { findings, last } = this;
    if (!findings) return;
    const { stops, swings, progress, is_of_scores } = findings;
    const lines = sidesOf(last).map((side) => ({
      name: namesOf(
        last,
        side.map(({ name }) => name),
      ),
      values: stops.map(({ estimate }) => estimate?.values[last.seats.indexOf(side[0])] ?? null),
    }));
    const { estimate } = stops[this.at];
    const title = is_of_scores ? "Expected score" : "Chance to win";
    const margin = estimate?.margin ? ` (±${this.shown(estimate.margin)})` : "";
    const legend = lines.map(({ name, values }) =>
      values[this.at] === null ? name : `${name} ${this.shown(values[this.at] ?? 0)}`,
    );
    const picture = {
      title: `${title} if bots took over these hands${margin}`,
      lines,
      legend,
      at: this.at,
      marks: swings.map(({ at }) => at),
      isShare: !is_of_scores,
    };
    this.chart.replaceChildren(...chart(picture, (at) => this.goTo(at)));
    Object.assign(this.slider, { max: stops.length - 1, value: this.at });
    this.slider.setAttribute("aria-valuetext", `${turnOf(stops[this.at])}. ${legend.join(", ")}`);
    const next = stops[this.at].lines.join("; ");
    this.story.textContent =
      this.at === stops.length - 1
        ? last.conceded
          ? `The end: ${namesOf(last, [last.conceded])} gave up.`
          : "The end."
        : `${headline(stops[this.at])}${next ? `. Then: ${next}` : ""}.`;
    const items = swings.map((swing) =>
      make(
        "li",
        {},
        make("button", { onclick: () => this.goTo(swing.at) }, this.describe(swing, stops[swing.at])),
      ),
    );
    const state =
      progress < 1
        ? `Looking for the largest swings: ${Math.round(100 * progress)}%`
        : items.length === 0 && "No single step clearly changed the chances.";
    const all = [...(state ? [make("li", { class: "waiting" }, state)] : []), ...items];
    if (all.map((item) => item.textContent).join("") !== this.swings.textContent)
      this.swings.replaceChildren(...all);
  }

  /** @param {Swing} swing @param {Stop} stop */
  describe({ seat, from, to, advice }, stop) {
    const whose = namesOf(this.last, [this.last.seats[seat].name]);
    const story = abridged(stop.lines);
    const what = stop.answer === null && story ? `${turnOf(stop)}: ${story}` : headline(stop);
    const leaving = typeof advice?.value === "number" ? `, which leaves ${this.shown(advice.value)}` : "";
    // Luck and the others' moves lie between two stops too, and must not pass for the person's mistake.
    const value = advice?.value ?? to;
    const same =
      Math.abs(value - from) < Math.abs(value - to)
        ? `the same, so look to what came next: ${story || "the next turn began"}`
        : "the same, knowing only what you knew";
    const bot = advice?.is_the_same ? same : advice && advice.answer + leaving;
    const figures = `${to > from ? "▲" : "▼"} ${whose} ${this.shown(from)} → ${this.shown(to)}`;
    return `${figures}. ${what}.${bot ? ` The bot would have picked ${bot}.` : ""}`;
  }
}

/** A long turn keeps its end, where its outcome is. @param {string[]} lines */
function abridged(lines) {
  return (lines.length > MAX_LINES ? ["…", ...lines.slice(1 - MAX_LINES)] : lines).join("; ");
}

/** @param {Stop} stop */
function turnOf({ turn }) {
  return turn > 0 ? `Turn ${turn}` : "Setup";
}

/** @param {Stop} stop */
function headline(stop) {
  return stop.answer === null ? turnOf(stop) : `${turnOf(stop)}, “${stop.prompt}”: you picked ${stop.answer}`;
}
