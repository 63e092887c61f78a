// Builds elements. Text from a pack only ever becomes a text node.

import { Refusal } from "./api.js";

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined | EventListener>} attributes
 * @param {(Child | Child[])[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * The server draws each face, with every text in it escaped.
 * @param {import("./types.js").Card} card
 */
export function face(card) {
  const drawing = new DOMParser().parseFromString(card.svg, "image/svg+xml").documentElement;
  drawing.setAttribute("aria-hidden", "true");
  return document.adoptNode(drawing);
}

/** @param {import("./types.js").Card} card */
export function spokenName(card) {
  return card.details ? `${card.label}. ${card.details}` : card.label;
}

/** @param {import("./types.js").Fault} fault */
export function faultBox(fault) {
  const place = fault.file ? `${fault.file}, line ${fault.line}: ` : "";
  return make(
    "details",
    { class: `notice ${fault.severity}`, open: fault.severity === "error" },
    make("summary", {}, `${place}${fault.message}`),
    make("pre", {}, fault.rendered),
  );
}

/** @param {unknown} error */
export function errorBoxes(error) {
  if (error instanceof Refusal && error.faults.length > 0) return error.faults.map(faultBox);
  return [make("p", { class: "notice error" }, error instanceof Error ? error.message : String(error))];
}

/**
 * Replaces the notices, unless they would read the same, so that polling does not disturb them.
 * @param {HTMLElement[]} boxes
 */
export function showNotices(boxes) {
  const notices = byId("notices");
  if (boxes.map((box) => box.textContent).join("") !== notices.textContent) notices.replaceChildren(...boxes);
}

/** @param {string} text for screen readers */
export function announce(text) {
  byId("announcer").textContent = text;
}

export function paletteSwitch() {
  const toggle = () => {
    const isOn = document.body.classList.toggle("colour-blind");
    localStorage.setItem("colour-blind", isOn ? "on" : "");
    button.setAttribute("aria-pressed", String(isOn));
  };
  const isOn = String(document.body.classList.contains("colour-blind"));
  const button = make(
    "button",
    { id: "palette", type: "button", "aria-pressed": isOn, onclick: toggle },
    "Colour-blind",
  );
  return button;
}
