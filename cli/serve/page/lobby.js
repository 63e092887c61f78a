// Choosing a game, its options, opponents and seed.

import { addressOf, call, poll } from "./api.js";
import { markCutTexts, specimen } from "./card.js";
import { readCard } from "./dialogs.js";
import { byId, errorBoxes, faultBoxes, make, paletteSwitch, recall, remember, showNotices } from "./dom.js";
import { inviteOnArrival } from "./invitations.js";
import { listUnfinished } from "./unfinished.js";

/** @import { Card, Game, GameOption, Listing, Screen } from "./types.js" */

const PLAYERS = {
  human: "A person",
  strong: "Strong bot",
  learned: "Learned bot",
  easy: "Easy bot",
  random: "Random bot",
};

/** @param {AbortSignal} signal */
export function openLobby(signal) {
  document.title = "Cardwright";
  const [list, details, saved] = [
    make("nav", { "aria-label": "Games" }),
    make("section", { class: "panel" }),
    make("section", { class: "unfinished" }),
  ];
  const header = make("header", {}, make("h1", {}, "Cardwright"), paletteSwitch());
  byId("app").replaceChildren(make("main", { class: "lobby" }, header, list, details, saved));
  let chosen = recall("game");
  let [drawnList, drawnDetails] = ["", ""];

  /** @param {Listing[]} listings */
  function draw(listings) {
    const current = listings.find((listing) => listing.id === chosen) ?? listings[0];
    const entries = listings.map(({ id, game }) => {
      const onclick = () => {
        remember("game", (chosen = id));
        draw(listings);
        list.querySelector("[aria-current=true]")?.closest("button")?.focus();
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
    const detailsKey = `${current?.id} ${current?.version}`;
    if (current && detailsKey !== drawnDetails) {
      details.replaceChildren(
        ...(current.game ? gameDetails(current.game) : [make("p", {}, "Mend the faults above, and save.")]),
      );
    }
    drawnDetails = detailsKey;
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

/** @param {Game} game */
function gameDetails(game) {
  const gallery = make("div", { class: "gallery" });
  call(`games/${game.id}/cards`).then(
    (/** @type {Card[]} */ cards) => {
      gallery.replaceChildren(...cards.map((card) => specimen(card)));
      gallery
        .querySelectorAll(".card")
        .forEach((element, at) => element.addEventListener("click", () => readCard(cards[at])));
      markCutTexts(gallery);
    },
    () => {},
  );
  return [make("h2", {}, game.name), make("p", {}, game.help || game.about), startForm(game), gallery];
}

/** @param {string} name @param {Record<string, string>} choices @param {string} chosen */
function menu(name, choices, chosen) {
  const options = Object.entries(choices).map(([value, text]) =>
    make("option", { value, selected: value === chosen }, text),
  );
  return make("select", { name }, options);
}

/** @param {GameOption} option */
function optionField(option) {
  const [name, value] = [`option:${option.name}`, String(option.default)];
  const choices = (typeof option.default === "boolean" ? [true, false] : option.one_of).map(String);
  const type = typeof option.default === "number" ? "number" : "text";
  const input =
    choices.length > 0
      ? menu(name, Object.fromEntries(choices.map((choice) => [choice, choice])), value)
      : make("input", { name, type, value, min: option.min, max: option.max, required: type === "number" });
  return make("label", { title: option.about }, option.name.replaceAll("_", " "), input);
}

/** @param {Game} game */
function startForm(game) {
  const seats = game.seats.map((seat, index) => {
    const usual = game.players[index] ?? "";
    const choices = {
      ...(index < game.min_seats ? {} : { "": "Nobody" }),
      ...(usual ? { [usual]: usual } : {}),
      ...PLAYERS,
      ...Object.fromEntries(game.scripted_players.map((name) => [name, `Script: ${name}`])),
    };
    return make(
      "label",
      { hidden: game.seats.length === 1 },
      seat,
      menu("player", choices, game.seats.length === 1 ? "human" : usual),
    );
  });
  const lists = Object.fromEntries(game.decks.map((name) => [name, name]));
  const decks = game.seats
    .filter(() => game.decks.length > 1)
    .map((seat, index) =>
      make(
        "label",
        {},
        `${seat}'s deck`,
        menu("deck", lists, game.usual_decks[index] ?? game.usual_decks[0] ?? ""),
      ),
    );
  const seed = make(
    "label",
    {},
    "seed",
    make("input", { name: "seed", inputmode: "numeric", placeholder: "random" }),
  );
  const problems = make("div", { role: "alert" });
  const play = make("button", { id: "start", class: "primary" }, "Play");
  const form = make(
    "form",
    {},
    make("div", { class: "fields" }, seats, decks, game.options.map(optionField), seed),
    play,
    game.seats.length > 1 && make("small", {}, " To play with a friend, seat a second person."),
    problems,
  );
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    play.disabled = true;
    const typed = new FormData(form);
    const changed = game.options.filter(
      (option) => typed.get(`option:${option.name}`) !== String(option.default),
    );
    const options = Object.fromEntries(changed.map(({ name }) => [name, typed.get(`option:${name}`)]));
    try {
      /** @type {Screen} */
      const screen = await call("tables", {
        body: {
          game: game.id,
          options,
          players: typed.getAll("player").filter(Boolean),
          decks: typed.getAll("deck").filter((_, index) => typed.getAll("player")[index]),
          seed: typed.get("seed"),
        },
      });
      if (screen.is_shared) inviteOnArrival(screen.id);
      location.hash = addressOf(screen);
    } catch (error) {
      problems.replaceChildren(...errorBoxes(error));
      play.disabled = false;
    }
  });
  return form;
}
