// Whether a decision can be made from what is in view.

const LEAST_TEXT = 11;
const LEAST_CARD = 44;

export async function shortcomings(page) {
  await page.evaluate(
    () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
  );
  return page.evaluate(inPage, [LEAST_TEXT, LEAST_CARD]);
}

// Names all that must be in view and is cut off, covered or too small.
function inPage([leastText, leastCard]) {
  const found = [];
  const name = (element) => `${element.className} "${element.ariaLabel ?? element.textContent}"`;
  const needed =
    ".option, .own .card, .is-acting, .trick .card, .score, .plates.mine .chip, .bar:not(.ended) #last-move:not(:empty), #prompt, #confirm, #cancel, #ending";
  for (const element of document.querySelectorAll(needed)) {
    const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
    const inset = element.matches(".is-turned") ? 12 : element.matches(".attachment") ? 6 : 3;
    const points = [
      [left + width / 2, top + inset],
      [left + width / 2, bottom - inset],
      [left + inset, top + height / 2],
      [right - inset, top + height / 2],
    ];
    const isOnTop = (point) => element.contains(document.elementFromPoint(...point));
    if (element.textContent + element.ariaLabel !== "null" && !points.every(isOnTop))
      found.push(`${name(element)} is out of view`);
    if (element.matches(".card") && Math.min(width, height) < leastCard)
      found.push(`${name(element)} is ${width} wide`);
  }
  for (const part of document.querySelectorAll(
    ".stage .tile-face :is(.corner, .value, .marks, .title > span)",
  )) {
    const [own, card] = [part, part.closest(".card")].map((element) => element.getBoundingClientRect());
    if (own.width === 0) continue;
    if (
      own.left < card.left - 1 ||
      own.right > card.right + 1 ||
      own.bottom > card.bottom + 1 ||
      (part.matches(".marks") && part.scrollWidth > part.clientWidth + 1)
    )
      found.push(`${name(part)} of ${name(part.closest(".card"))} is cut`);
    const covers = (other) =>
      Math.min(other.right, own.right) - Math.max(other.left, own.left) > 3 &&
      Math.min(other.bottom, own.bottom) - Math.max(other.top, own.top) > 3;
    const badges = part.closest(".is-turned") ? [] : [...document.querySelectorAll(".badge, kbd")];
    // The mark that stands for a text is a pseudo-element, which a hit test reports as its parent.
    const isMarked =
      part.matches(".card:not(.is-turned) .value") &&
      document.elementFromPoint(own.right - 6, own.bottom - 3) === part.parentElement;
    if (isMarked || badges.some((badge) => covers(badge.getBoundingClientRect())))
      found.push(`${name(part)} is covered`);
  }
  const texts = document.createTreeWalker(document.querySelector(".stage"), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const holder = texts.currentNode.parentElement;
    // The only text in a drawing is a seal's initial.
    if (!holder.closest("svg") && parseFloat(getComputedStyle(holder).fontSize) < leastText)
      found.push(`${name(holder)} is small`);
  }
  return found;
}
