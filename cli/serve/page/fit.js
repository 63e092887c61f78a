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
];
/** Narrower cards than this are worth some folding. */
export const COMFORTABLE_WIDTH = 112;
/** Cards that can be neither picked nor played are smaller by so many sizes. */
const LESSER_BY = 2;

/** Whether the table has the layout for small screens. table.css has the same sizes. */
export const tight = matchMedia("(max-width: 899px), (max-height: 599px)");

/** @param {HTMLElement} stage @param {number} size */
function fitsAt(stage, size) {
  const lesser = Math.min(size + LESSER_BY, SIZES.length - 1);
  for (const [name, [width, height]] of Object.entries({ greater: SIZES[size], lesser: SIZES[lesser] })) {
    stage.style.setProperty(`--${name}-width`, `${width}px`);
    stage.style.setProperty(`--${name}-height`, `${height}px`);
  }
  return [...stage.children].every(
    (part) => part.scrollHeight <= part.clientHeight + 1 && part.scrollWidth <= part.clientWidth + 1,
  );
}

/** On a wide stage, a hand in one row is worth smaller cards, up to a point. @param {HTMLElement} stage @param {number} size */
function hasRaggedHand(stage, size) {
  const [width, height] = SIZES[size];
  const isWide = stage.clientWidth > stage.clientHeight && width > (tight.matches ? 72 : 66);
  return isWide && (stage.querySelector(".own .cards")?.clientHeight ?? 0) > 1.5 * height;
}

/** Gives the width of the greater cards. If no size fits, it leaves the smallest and gives 0. @param {HTMLElement} stage */
export function fit(stage) {
  stage.classList.add("is-fitting");
  const found = SIZES.find((_, size) => fitsAt(stage, size) && !hasRaggedHand(stage, size));
  stage.classList.remove("is-fitting");
  return found?.[0] ?? 0;
}
