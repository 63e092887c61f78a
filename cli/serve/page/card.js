// One card. Its picture is taken from the server's drawing, and its texts are set here, so that they stay readable.

import { make } from "./dom.js";

/** @import { Card, Corner, Span } from "./types.js" */

const SVG = "http://www.w3.org/2000/svg";
/** Hebrew, Arabic and their neighbours. */
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

let drawn = 0;

/** @param {Card} card */
export function spokenName(card) {
  return card.details ? `${card.label}. ${card.details}` : card.label;
}

/** @param {Element} drawing @param {string} name a part's class */
function part(drawing, name) {
  const group = drawing.querySelector(`.${name}`);
  if (!group) return null;
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", group.getAttribute("data-box") ?? "");
  svg.setAttribute("text-anchor", "middle");
  if (group.classList.contains("art")) {
    svg.classList.add("art");
    svg.setAttribute("preserveAspectRatio", "xMidYMid slice");
  }
  svg.append(group);
  return svg;
}

/** @param {Corner | null | undefined} figure @param {"left" | "right"} side */
function corner(figure, side) {
  const classes = `corner ${side} ${figure?.is_changed ? "is-changed" : ""}`;
  return figure && make("b", { class: classes, title: figure.name }, figure.text);
}

/** Each word is a box, which goes under a corner's figure sooner than break beside it. @param {string} text */
function words(text) {
  // Boxes would lie from left to right.
  if (RIGHT_TO_LEFT.test(text)) return [make("bdi", {}, text)];
  return text.split(" ").flatMap((word) => [make("span", {}, word), " "]);
}

/** @param {Span} span */
function rulesText({ text, is_bold, is_italic, symbol }) {
  if (!symbol) return make("span", { class: `${is_bold ? "bold" : ""} ${is_italic ? "italic" : ""}` }, text);
  const [svg, path] = [document.createElementNS(SVG, "svg"), document.createElementNS(SVG, "path")];
  svg.classList.add("symbol");
  svg.setAttribute("viewBox", `0 0 100 ${symbol.height}`);
  svg.style.width = `${95 / Math.max(symbol.height, 75)}em`;
  svg.style.fill = symbol.ink ?? "currentColor";
  path.setAttribute("d", symbol.path);
  svg.append(path);
  return svg;
}

/** @param {Card} card */
export function face(card) {
  const { title, value, caption, about, corners, marks, is_picture } = card.face;
  // A pattern's id must be the page's only one, or the card loses its stripes when another is hidden.
  const own = card.svg.replace(/(id="|url\(#)stripes-/g, `$1stripes-${drawn++}-`);
  const drawing = new DOMParser().parseFromString(own, "image/svg+xml").documentElement;
  const [topLeft, topRight, bottomLeft, bottomRight] = corners;
  const heading = is_picture ? "" : title || card.label;
  const figure = value && !is_picture && make("b", { class: "value" }, value);
  if (figure) figure.style.setProperty("--letters", String(Math.max(value.length, 1.2)));
  const classes = `${drawing.getAttribute("class")} ${is_picture ? "picture" : ""} ${is_picture && value ? "has-index" : ""}`;
  const element = make(
    "span",
    { class: classes, "aria-hidden": "true" },
    (heading || topLeft || topRight) &&
      make("span", { class: "title" }, corner(topLeft, "left"), corner(topRight, "right"), words(heading)),
    make("span", { class: "window" }, part(drawing, "emblem"), figure),
    is_picture && value && make("span", { class: "index" }, value, part(drawing, "pip")),
    caption && make("span", { class: "caption" }, caption),
    marks.length > 0 && make("span", { class: "marks" }, marks.join(" · ")),
    about.length > 0 && make("span", { class: "about", dir: "auto" }, about.map(rulesText)),
    (bottomLeft || bottomRight) &&
      make("span", { class: "foot" }, corner(bottomLeft, "left"), corner(bottomRight, "right")),
  );
  element.style.setProperty("--ink", drawing.getAttribute("color"));
  return element;
}

/** A card that is only to be looked at. @param {Card} card @param {string} [size] `whole` shows all of its text */
export function specimen(card, size = "") {
  return make("div", { class: `card ${size}`, role: "img", "aria-label": spokenName(card) }, face(card));
}

/** Fades the end of each text that its card has no room for. @param {Element} root */
export function markCutTexts(root) {
  const texts = [...root.querySelectorAll(".about")];
  const isCut = texts.map((text) => text.scrollHeight > text.clientHeight + 1);
  texts.forEach((text, at) => text.classList.toggle("is-cut", isCut[at]));
}
