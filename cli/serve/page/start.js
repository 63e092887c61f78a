// The form that starts a game: its players, decks, options and seed.

import { addressOf, call, isStandalone } from "./api.js";
import { briefErrorBoxes, make } from "./dom.js";
import { inviteOnArrival } from "./invitations.js";

/** @import { Game, GameOption, NamedList, Screen } from "./types.js" */

const PLAYERS = {
  human: "A person",
  strong: "Strong bot",
  learned: "Learned bot",
  easy: "Easy bot",
  random: "Random bot",
};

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
  return make(
    "label",
    {},
    option.name.replaceAll("_", " "),
    input,
    option.about && make("small", {}, option.about),
  );
}

/** @param {Game} game @param {NamedList} [own] a deck from the editor, for the first seat */
export function startForm(game, own) {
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
  const decks = game.seats
    .filter(() => game.deals_decks)
    .map((seat, index) => {
      const names = own ? [own.name, ...game.decks] : game.decks;
      const lists = {
        ...Object.fromEntries(names.map((name) => [name, name])),
        ...(!isStandalone() && { "": "Chosen at the table" }),
      };
      const usual = game.usual_decks[index] ?? game.usual_decks[0] ?? names[0];
      return make("label", {}, `${seat}'s deck`, menu("deck", lists, own && index === 0 ? own.name : usual));
    });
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
    game.seats.length > 1 &&
      make(
        "small",
        {},
        ` To play with a friend${isStandalone() ? " at this screen" : ""}, seat a second person.`,
      ),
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
    const chosen = typed.getAll("deck").filter((_, index) => typed.getAll("player")[index]);
    try {
      /** @type {Screen} */
      const screen = await call("tables", {
        body: {
          game: game.id,
          options,
          players: typed.getAll("player").filter(Boolean),
          decks: chosen.map((deck) => deck || null),
          lists: own && chosen.includes(own.name) ? { [own.name]: own.text } : {},
          seed: typed.get("seed"),
        },
      });
      if (screen.is_shared && !isStandalone()) inviteOnArrival(screen.id);
      location.hash =
        isStandalone() && screen.is_shared ? addressOf({ id: screen.id }, "pass") : addressOf(screen);
    } catch (error) {
      problems.replaceChildren(...briefErrorBoxes(error));
      play.disabled = false;
    }
  });
  return form;
}
