// Finds the largest cards at which the board needs no scrolling.

/** Widths and heights. The smaller are squarer, since they show a title and figures and no text. */
const SIZES = [
  [170, 238],
  [152, 212],
  [136, 190],
  [124, 172],
  [112, 156],
  [102, 142],
  [94, 128],
  [86, 116],
  [86, 96],
  [72, 104],
  [66, 104],
  [86, 78],
  [70, 84],
  [70, 70],
  [70, 58],
  [62, 56],
  [56, 54],
  [48, 54],
];
/** Narrower cards than this are worth some folding, and laying a seat's rows side by side. */
export const COMFORTABLE_WIDTH = 112;
/** Cards in the seats' rows are smaller than those in the hand by so many sizes. */
const LESSER_BY = 1;
/** Cards grow back only by so many sizes at once, or they would jump at every move. */
const LEAST_GROWTH = 3;
const MARKET_SHARE = 0.48;
/** A word that is too long for its card is narrowed this far before it is broken. */
const NARROWEST_LETTERS = 0.62;

/** Whether the table has the layout for small screens. table.css has the same sizes. */
export const tight = matchMedia("(max-width: 899px), (max-height: 599px)");

/** @param {Element} root @param {string} selector */
function all(root, selector) {
  return [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(selector))];
}

/** Narrows the long words of titles and keywords, and makes a zone's cards taller where a name or a figure would be cut. @param {HTMLElement} root */
function fitFaces(root) {
  const [words, zones] = [all(root, ".title > span, .tile-face .marks > span"), all(root, ".zone")];
  words.forEach((word) => word.removeAttribute("style"));
  const widths = words.map((word) => [word.scrollWidth, (word.parentElement?.clientWidth ?? 0) - 2]);
  for (const [at, [width, room]] of widths.entries()) {
    if (width <= room || room <= 0) continue;
    const scale = Math.max(room / width, NARROWEST_LETTERS);
    const own = {
      width: `${room / scale + 1}px`,
      marginRight: `${room - room / scale - 1}px`,
      scale: `${scale} 1`,
      whiteSpace: "normal",
    };
    Object.assign(words[at].style, own);
  }
  const needs = zones.map((zone) => Math.max(0, ...all(zone, ".tile-face").map((tile) => tile.scrollHeight)));
  zones.forEach((zone, at) => zone.style.setProperty("--need", `${needs[at]}px`));
}

export class Fitter {
  /** The size that was last kept, and the one that is being tried. */
  kept = 0;
  size = 0;
  /** The market's size, and the window that it was chosen for. */
  market = 0;
  window = "";

  /** @param {HTMLElement} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** @param {string} name @param {number} size */
  set(name, size) {
    const [width, height] = SIZES[Math.min(size, SIZES.length - 1)];
    this.stage.style.setProperty(`--${name}-width`, `${width}px`);
    this.stage.style.setProperty(`--${name}-height`, `${height}px`);
  }

  /** Faces are laid out only for a size that passes without them, since they are nearly all of the work. @param {() => boolean} test */
  passes(test) {
    all(this.stage, ".zone").forEach((zone) => zone.style.removeProperty("--need"));
    this.stage.classList.add("is-fitting");
    const mayPass = test();
    this.stage.classList.remove("is-fitting");
    if (mayPass) fitFaces(this.stage);
    return mayPass && test();
  }

  /** @param {number} size */
  fitsAt(size) {
    this.size = size;
    this.set("greater", size);
    this.set("lesser", size + LESSER_BY);
    const fits = (/** @type {Element} */ part) =>
      part.scrollHeight <= part.clientHeight + 1 && part.scrollWidth <= part.clientWidth + 1;
    return this.passes(() => [this.stage, ...this.stage.children].every(fits) && !this.hasRaggedHand(size));
  }

  /** On a wide stage, a hand in one row is worth smaller cards, up to a point. @param {number} size */
  hasRaggedHand(size) {
    const [[width, height], { stage }] = [SIZES[size], this];
    const isWide = stage.clientWidth > stage.clientHeight && width > (tight.matches ? 72 : 66);
    return isWide && (stage.querySelector(".own .cards")?.clientHeight ?? 0) > 1.7 * height;
  }

  /** A market's size is chosen once, unless the window changes. */
  sizeMarket() {
    const market = this.stage.querySelector(".market:not(:empty)");
    const window = `${innerWidth} ${innerHeight} ${market !== null}`;
    if (window === this.window) return;
    [this.window, this.kept, this.market] = [window, 0, 0];
    this.stage.classList.remove("is-packed");
    this.set("market", 0);
    const isModest = () => (market?.clientHeight ?? 0) <= MARKET_SHARE * this.stage.clientHeight;
    while (!this.passes(isModest) && this.shrinkMarket());
  }

  /** Gives false if it can be no smaller. */
  shrinkMarket() {
    if (this.market === SIZES.length - 1 || !this.stage.querySelector(".market .zone")) return false;
    this.set("market", ++this.market);
    return true;
  }

  /** Gives the width of the greater cards. If no size fits, it leaves the smallest and gives 0. */
  fit() {
    this.sizeMarket();
    const size = SIZES.findIndex(
      (_, size) => (size >= this.kept || size <= this.kept - LEAST_GROWTH) && this.fitsAt(size),
    );
    if (size < 0) fitFaces(this.stage);
    return size < 0 ? 0 : SIZES[size][0];
  }

  /** Keeps the size of the last fit for the next screen. */
  settle() {
    this.kept = this.size;
  }
}
