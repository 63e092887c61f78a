// Saves the game on the table as a scenario, for whoever runs the server.

import { errorBoxes, make, showDialog } from "./dom.js";

/** @import { Connection } from "./connection.js" */
/** @import { SavedTest, Screen } from "./types.js" */

const NAMES = { id: "new-test", label: "Save as a test" };

/** @param {Connection} connection @param {Screen} screen */
export function showCapture(connection, { game, turn }) {
  const name = make("input", { id: "test-name", required: true, value: "my_game", autofocus: true });
  const part = make(
    "select",
    { id: "test-part" },
    make("option", { value: "" }, "The whole game so far"),
    Array.from({ length: turn }, (_, back) =>
      make("option", { value: String(turn - back) }, `Turn ${turn - back}, from its position`),
    ),
  );
  const outcome = make("div", { id: "test-outcome", role: "status" });
  /** @param {Event} event */
  const save = async (event) => {
    event.preventDefault();
    try {
      const asked = { name: name.value.trim(), turn: part.value ? Number(part.value) : null };
      const { files, remarks } = /** @type {SavedTest} */ (await connection.call("/tests", asked));
      outcome.replaceChildren(
        ...files.map((file) => make("p", {}, "Wrote ", make("code", {}, file))),
        ...remarks.map((remark) => make("p", { class: "notice warning" }, remark)),
        make("p", {}, "Run it with ", make("code", {}, `cardwright test ${game.id}`)),
      );
    } catch (error) {
      outcome.replaceChildren(...errorBoxes(error));
    }
  };
  const about =
    "A scenario gives these answers again, and fails when a change of rule changes the log. Its files hold the seed and every hidden card.";
  const fields = make(
    "form",
    { id: "test-fields", onsubmit: save },
    make("label", {}, "Name", name),
    make("label", {}, "Of", part),
  );
  const submit = make("button", { id: "save-test", class: "primary", form: "test-fields" }, "Save");
  showDialog(NAMES, [make("h2", {}, NAMES.label), make("p", {}, about), fields, outcome], [submit]);
  name.select();
  name.focus();
}
