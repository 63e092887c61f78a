// The list of games, and what there is to see of the chosen one.

import { call, isStandalone, poll } from "./api.js";
import { markCutTexts, opener } from "./card.js";
import { readCard } from "./dialogs.js";
import { byId, errorBoxes, faultBoxes, make, paletteSwitch, recall, remember, showNotices } from "./dom.js";
import { HOW_TO_SEND } from "./playtest.js";
import { startForm } from "./start.js";
import { listUnfinished } from "./unfinished.js";

/** @import { Card, Game, Listing } from "./types.js" */

/** @param {AbortSignal} signal */
export function openLobby(signal) {
  document.title = "Cardwright";
  const [list, details, saved] = [
    make("nav", { "aria-label": "Games" }),
    make("section", { class: "panel", "aria-label": "The chosen game" }),
    make("section", { class: "unfinished", "aria-label": "Unfinished" }),
  ];
  const title = make("h1", {}, isStandalone() ? "" : "Cardwright");
  const header = make("header", {}, title, paletteSwitch());
  byId("app").replaceChildren(
    make("main", { class: isStandalone() ? "lobby alone" : "lobby" }, header, saved, list, details),
  );
  /** @type {Map<string, string>} */
  const typed = new Map();
  let chosen = recall("game");
  let [drawnList, drawnDetails, drawnCards] = ["", "", ""];

  /** @param {Listing[]} listings */
  function draw(listings) {
    const current = listings.find((listing) => listing.id === chosen) ?? listings[0];
    const entries = listings.map(({ id, game }) => {
      const onclick = () => {
        remember("game", (chosen = id));
        draw(listings);
        list.querySelector("[aria-current=true]")?.closest("button")?.focus();
        details.querySelector("#start")?.scrollIntoView({ block: "nearest" });
      };
      const about = make("span", {}, game?.about ?? "Has faults");
      return make(
        "button",
        { "data-game": id, "aria-current": String(id === current?.id), onclick },
        make("b", {}, game?.name ?? id),
        about,
      );
    });
    const listKey = JSON.stringify([current?.id, listings.map(({ id, version }) => [id, version])]);
    if (listKey !== drawnList) list.replaceChildren(...entries);
    drawnList = listKey;
    showNotices(faultBoxes(current?.faults ?? []));
    if (isStandalone()) document.title = title.textContent = current?.game?.name ?? "";
    const detailsKey = `${current?.id} ${current?.version}`;
    if (current && detailsKey !== drawnDetails) {
      if (!drawnDetails.startsWith(`${current.id} `)) typed.clear();
      details.replaceChildren(
        ...(current.game ? gameDetails(current.game) : [make("p", {}, "Mend the faults above, and save.")]),
      );
      // Saving a card draws the form again, and must not undo what was chosen in it.
      for (const [key, field] of fieldsOf(details)) {
        const [value, usual] = [typed.get(key), field.value];
        if (value !== undefined) field.value = value;
        if (value && field.value !== value) field.value = usual;
        field.addEventListener("input", () => typed.set(key, field.value));
      }
    }
    drawnDetails = detailsKey;
    const cardsKey = `${detailsKey} ${current?.look}`;
    if (current?.game && cardsKey !== drawnCards) showCards(current.game, details);
    drawnCards = cardsKey;
  }

  poll(signal, async () => {
    try {
      const listings = await call("games");
      if (signal.aborted) return;
      if (drawnList === "") listUnfinished(saved, listings).catch(() => (drawnList = ""));
      draw(listings);
    } catch (error) {
      if (!signal.aborted) showNotices(errorBoxes(error));
    }
  });
}

/** Each by its name, and its number among those of that name. @param {HTMLElement} details */
function fieldsOf(details) {
  const fields = [.../** @type {NodeListOf<HTMLInputElement>} */ (details.querySelectorAll("input, select"))];
  return new Map(
    fields.map((field) => [
      `${field.name} ${fields.filter(({ name }) => name === field.name).indexOf(field)}`,
      field,
    ]),
  );
}

/** @param {Game} game @param {HTMLElement} details */
function showCards(game, details) {
  const gallery = /** @type {HTMLElement} */ (details.querySelector(".gallery"));
  call(`games/${game.id}/cards`).then(
    (/** @type {Card[]} */ cards) => {
      gallery.replaceChildren(...cards.map((card) => opener(card, () => readCard(card))));
      markCutTexts(gallery);
    },
    () => {},
  );
}

/** @param {Game} game */
function gameDetails(game) {
  const editor = make(
    "p",
    { class: "links" },
    make("a", { id: "all-cards", href: `#/cards/${game.id}` }, "See every card"),
    game.deals_decks && make("a", { id: "edit-deck", href: `#/deck/${game.id}` }, "Build or edit a deck"),
  );
  return [
    make("h2", {}, game.name),
    make("p", {}, game.about),
    startForm(game),
    game.help && make("p", { class: "help" }, game.help),
    isStandalone() ? make("p", {}, HOW_TO_SEND) : editor,
    make("div", { class: "gallery" }),
  ].filter((part) => part instanceof Node);
}
