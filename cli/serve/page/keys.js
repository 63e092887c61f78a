// Which key picks which option. Keys are named by their place on the keyboard, so they follow no particular layout.

import { make } from "./dom.js";

/** @import { Choice } from "./types.js" */

const ROWS = ["QWERTYUIOP", "ASDFGHJKL", "ZXCVBNM"].map((row) => [...row].map((letter) => `Key${letter}`));
const DIGITS = [..."1234567890"].map((digit) => `Digit${digit}`);

/** What each key is called on this keyboard, where the browser can tell. @type {Map<string, string> | undefined} */
const layout = await /** @type {any} */ (navigator).keyboard?.getLayoutMap().catch(() => undefined);

/**
 * Puts a key on each option, in the order in which they lie. In a grid it is the key at the card's place. Where
 * options are numbers, a digit picks the option of that name and no other.
 * @param {HTMLElement[]} buttons @param {Choice[]} options
 * @returns {Map<string, HTMLElement>} the option that each key picks
 */
export function assignKeys(buttons, options) {
  const hasNumbers = options.some(({ label }) => /^-?\d+$/.test(label));
  const isGrid = buttons.every(
    (button) => button.closest(".grid") && button.parentNode === buttons[0].parentNode,
  );
  const [free, keys] = [[...(hasNumbers ? [] : DIGITS), ...ROWS.flat()], new Map()];
  for (const button of buttons) {
    const position = Number(button.dataset["position"]);
    const place = [...(button.parentNode?.children ?? [])].indexOf(button);
    const own = DIGITS.find((code) => code === `Digit${options[position]?.label}` && !keys.has(code));
    const code = isGrid ? ROWS[place % 3][Math.floor(place / 3)] : (own ?? free.shift());
    if (!code) continue;
    keys.set(code, button);
    const name = (code.startsWith("Key") && layout?.get(code)) || code.slice(-1);
    // A button that reads "3" needs no second 3. A card's rank does not look like a key.
    if (name !== button.textContent || button.matches(".card"))
      button.append(make("kbd", { "aria-hidden": "true" }, name));
  }
  return keys;
}

/** Moves the focus to the nearest card or button that way. @param {string} key an arrow's @param {HTMLElement} [first] for when none has it */
export function moveFocus(key, first) {
  const stops = [
    .../** @type {NodeListOf<HTMLElement>} */ (
      document.querySelectorAll(":is(.stage, .plates, .asking) button:enabled")
    ),
  ];
  const from = stops.find((stop) => stop === document.activeElement);
  if (!from) return (first ?? stops[0])?.focus();
  const centre = (/** @type {HTMLElement} */ element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const [axis, sign, start] = [/Left|Right/.test(key) ? 0 : 1, /Left|Up/.test(key) ? -1 : 1, centre(from)];
  const ahead = stops.flatMap((stop) => {
    const own = centre(stop);
    const [along, across] = [sign * (own[axis] - start[axis]), Math.abs(own[1 - axis] - start[1 - axis])];
    // Sideways it keeps to its row, and up or down it goes to the next row, however far aside that lies.
    return along > 12 && (axis === 1 || across < 24)
      ? [{ stop, distance: along + across * (axis === 1 ? 0.1 : 1) }]
      : [];
  });
  const inOrder = axis === 0 ? stops[stops.indexOf(from) + sign] : undefined;
  (ahead.sort((one, other) => one.distance - other.distance)[0]?.stop ?? inOrder)?.focus();
}
