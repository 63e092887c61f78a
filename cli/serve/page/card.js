// One card. Where there is room it is the server's drawing, as in print. A smaller one keeps that drawing's art, and has
// its name and figures set here, so that they stay readable. cards.css chooses between the two.

import { setPicture } from "./api.js";
import { make } from "./dom.js";

/** @import { Card, Corner, Span, Symbol as Shape } from "./types.js" */

const SVG = "http://www.w3.org/2000/svg";
/** Hebrew, Arabic and their neighbours. */
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
/** A template shrinks a card's marks to fit, and more letters than this are then too small to read on a table. */
const MAX_PRINTED_MARKS = 20;

let drawn = 0;

/** @param {Card} card */
export function spokenName(card) {
  return card.details ? `${card.label}. ${card.details}` : card.label;
}

/** @param {string} svg */
function emblemOf(svg) {
  // A pattern's id must be the page's only one, or the card loses its stripes when another is hidden.
  return new DOMParser().parseFromString(svg.replaceAll("emblem-", `emblem-${drawn++}-`), "image/svg+xml")
    .documentElement;
}

/** @param {Corner | null | undefined} figure @param {"left" | "right"} side */
function corner(figure, side) {
  if (!figure) return null;
  const { is_changed, is_raised, is_better, name, text } = figure;
  const change = is_changed
    ? `${is_raised ? "is-raised" : "is-lowered"} ${is_better === null ? "" : is_better ? "is-better" : "is-worse"}`
    : "";
  return make("b", { class: `corner ${side} ${change}`, title: name }, text);
}

/** Each word is a box, which goes under a corner's figure sooner than break beside it. @param {string} text */
function words(text) {
  // Boxes would lie from left to right.
  if (RIGHT_TO_LEFT.test(text)) return [make("bdi", {}, text)];
  return text.split(" ").flatMap((word) => [make("span", {}, word), " "]);
}

/** @param {Span} span */
function rulesText({ text, is_bold, is_italic, symbol }) {
  if (symbol) return shapeOf(symbol);
  return make("span", { class: `${is_bold ? "bold" : ""} ${is_italic ? "italic" : ""}` }, text);
}

/** @param {Shape} symbol */
function shapeOf(symbol) {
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
  const { title, value, caption, about, corners, marks, is_picture, has_symbol } = card.face;
  const { key, shape, unshown, color, ink, crop, emblem, pip } = card.face;
  const [topLeft, topRight, bottomLeft, bottomRight] = corners;
  const heading = is_picture ? "" : title || card.label;
  const figure = value && !is_picture && make("b", { class: "value" }, value);
  if (figure) figure.style.setProperty("--letters", String(Math.max(value.length, 1.2)));
  const tile = make(
    "span",
    { class: "tile-face" },
    (heading || topLeft || topRight) &&
      make("span", { class: "title" }, corner(topLeft, "left"), corner(topRight, "right"), words(heading)),
    make("span", { class: "window" }, emblem && emblemOf(emblem), figure),
    is_picture && value && make("span", { class: "index" }, value, pip && shapeOf({ ...pip, ink: null })),
    caption && make("span", { class: "caption" }, caption),
    marks.length > 0 &&
      make(
        "span",
        { class: "marks" },
        marks.flatMap((mark) => [make("span", {}, mark), " "]),
      ),
    about.length > 0 && make("span", { class: "about", dir: "auto" }, about.map(rulesText)),
    (bottomLeft || bottomRight) &&
      make("span", { class: "foot" }, corner(bottomLeft, "left"), corner(bottomRight, "right")),
  );
  const printed = make(
    "span",
    { class: "print" },
    unshown.length > 0 && make("span", { class: "marks" }, unshown.join(" · ")),
  );
  const kinds = {
    picture: is_picture,
    "has-index": is_picture && value,
    "has-symbol": has_symbol,
    "has-art": crop !== null,
    "is-wide": shape > 1,
    "has-long-marks": unshown.length === 0 && marks.join(" · ").length > MAX_PRINTED_MARKS,
  };
  const classes = Object.entries(kinds).flatMap(([kind, applies]) => (applies ? [kind] : []));
  const element = make(
    "span",
    { class: `face ${classes.join(" ")}`, "data-color": color, "data-crop": crop, "aria-hidden": "true" },
    tile,
    printed,
  );
  element.style.setProperty("--ink", ink);
  element.style.setProperty("--shape", String(shape));
  setPicture(element, key, "face");
  setPicture(element, key, "colour-blind");
  if (crop !== null) setPicture(element, key, "art");
  return element;
}

/** A card that is only to be looked at. @param {Card} card @param {string} [size] `printed` is never a tile, and `whole` is large */
export function specimen(card, size = "") {
  const { has_small_text, about } = card.face;
  const text =
    size === "whole" && has_small_text && make("span", { class: "about", dir: "auto" }, about.map(rulesText));
  return make(
    "div",
    { class: `card ${size}`, role: "img", "aria-label": spokenName(card) },
    face(card),
    text,
  );
}

/** A card that opens, to be read. @param {Card} card @param {() => void} onclick */
export function opener(card, onclick) {
  return make("button", { class: "card", "aria-label": spokenName(card), onclick }, face(card));
}

/** Marks each text that its card has no room for. A large card fades its end, and a small one leaves it out. @param {Element} root */
export function markCutTexts(root) {
  const texts = [...root.querySelectorAll(".about")];
  texts.forEach((text) => (text.className = "about is-whole"));
  const isCut = texts.map((text) => text.scrollHeight > text.clientHeight + 1);
  texts.forEach((text, at) => (text.className = `about ${isCut[at] ? "is-cut" : "is-whole"}`));
}
