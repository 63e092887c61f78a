import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  answerByKeys,
  barriers,
  dice,
  fromMenu,
  inBrowser,
  isFirefox,
  labels,
  phone,
  settled,
} from "./harness.js";

// Only a build that has the engine as WebAssembly can export.
const shipped = { isShipped: true, skip: !process.env.CARDWRIGHT_WASM && "this build cannot export" };

async function exported(page, project, game, ...flags) {
  project.run("export", game, "--web", "game.html", ...flags);
  await project.stop();
  const path = join(project.folder, "game.html");
  const requests = [];
  page.on(
    "request",
    (request) => /^(data|blob):/.test(request.url()) || requests.push(request.url().split("#")[0]),
  );
  await page.goto(pathToFileURL(path).href);
  return { path, outside: () => requests.filter((address) => address !== pathToFileURL(path).href) };
}

// A browser that is driven over BiDi reports no download, so the link's own data is read.
async function download(page, project, click, name) {
  await page.evaluate(() => {
    const own = URL.createObjectURL;
    window.saved = new Promise(
      (resolve) =>
        (URL.createObjectURL = (blob) => (blob.type.startsWith("image") || resolve(blob.text()), own(blob))),
    );
  });
  await click();
  project.write(name, await page.evaluate(() => window.saved));
}

const SEATS = {
  "card-g": 2,
  "card-g-mana": 2,
  cinderveil: 2,
  "crazy-eights": 2,
  hearts: 4,
  hedgerow: 2,
  lanternport: 2,
  set: 1,
  "set-junior": 1,
  spades: 4,
  ultraset: 1,
  wildmarch: 2,
};
for (const [game, seats] of Object.entries(SEATS).slice(0, isFirefox ? 1 : undefined)) {
  inBrowser(
    `${game} is played to its end from a file, and its record verifies`,
    shipped,
    async (page, project) => {
      // Without a player that buys land, that game takes hundreds of moves.
      const script = game === "lanternport" ? ["money"] : [];
      const players = ["human", ...Array(seats - 1).fill("learned:200"), ...script].join(",");
      const { path, outside } = await exported(page, project, game, "--players", players);
      await page.fill("[name=seed]", "3");
      await page.click("#start");
      for (const roll = dice(5); await settled(page);) await answerByKeys(page, roll);
      await download(page, project, () => page.click("#send"), "back/game.jsonl");
      // It exits with an error unless the record verifies.
      assert.match(project.run("replay", "back/game.jsonl"), /Game over/);
      assert.deepEqual(outside(), []);
      assert.ok(statSync(path).size <= 5e6);
    },
  );
}

inBrowser(
  "on a phone, a reload loses no move, and a note comes back as text",
  { ...shipped, ...phone },
  async (page, project) => {
    project.write("content/card-g/cards/sly.toml", 'label = "</script><img src=x onerror=alert(1)>"');
    project.write(
      "content/card-g/cards/sly.png",
      readFileSync(new URL("../../docs/terminal.png", import.meta.url)),
    );
    await exported(page, project, "card-g");
    await page.click("#start");
    await settled(page);
    await page.waitForFunction(() =>
      document.querySelector(".has-art").style.getPropertyValue("--art").includes("blob:"),
    );
    await answerByKeys(page);
    await settled(page);
    const before = await labels(page);
    await fromMenu(page, "#note");
    await page.fill("#note-text", "<script>alert(2)</script> is too strong");
    await page.click("#add-note");
    await page.locator("#noting").waitFor({ state: "detached" });
    await page.reload();
    await settled(page);
    assert.deepEqual([await labels(page), before.length, await barriers(page)], [before, 19, []]);
    await page.click("header a");
    await download(page, project, () => page.click(".download"), "back/game.jsonl");
    assert.match(
      project.run("playtests", "back"),
      /1 unfinished[^]*asked "Pick a card for your hand"[^]*> <script>alert\(2\)<\/script> is too strong/,
    );
  },
);

inBrowser("two people share one screen, which is covered between them", shipped, async (page, project) => {
  await exported(page, project, "crazy-eights", "--players", "learned:200,human");
  await page.locator("[name=player]").first().selectOption("human");
  await page.click("#start");
  const hands = [];
  for (const name of ["south", "west", "south"]) {
    await page.getByRole("heading", { name: `Pass the screen to ${name}` }).waitFor();
    assert.equal(await page.locator(".card").count(), 0);
    await page.press("#ready", "Enter");
    await settled(page);
    hands.push(
      await page.locator(".own .card").evaluateAll((cards) => cards.map((card) => card.dataset.label)),
    );
    while (
      await page
        .locator("#prompt, #ready")
        .first()
        .evaluate((first) => first.id === "prompt")
    ) {
      await answerByKeys(page);
      await page.locator(".stage:not([aria-busy]) ~ .bar #prompt, #ready").waitFor();
    }
  }
  assert.ok(hands[0].every((card) => !hands[1].includes(card)));
});

for (const [failure, script] of [
  ["a script's error", 'throw "oops";'],
  ["a stack that overflows", 'emit("again", #{});'],
]) {
  inBrowser(`${failure} loses no move`, shipped, async (page, project) => {
    project.write(
      "content/frail/game.toml",
      'seats = ["me", "idle"]\nvalues.seat.points = 0\nzones.deck = {}',
    );
    project.write("content/frail/cards/pip.toml", 'label = "Pip"');
    project.write(
      "scripts/frail/rules.rhai",
      `fn setup() {} fn is_over() { game().turn == 5 } fn score(seat) { seat.points }
       fn after_again(event) { let deep = [1.5].map(|half| emit("again", #{})); }
       fn turn(seat) { if seat.index == 1 { return; } if choose(seat, ["Safe", "Risky"], "Go?") == "Risky" && seat.points == 1 { ${script} } seat.points += 1; }`,
    );
    await exported(page, project, "frail", "--players", "human,learned:20");
    await page.click("#start");
    await page.getByRole("button", { name: "Safe" }).click();
    await page.getByLabel("Score 1").waitFor();
    await page.getByRole("button", { name: "Risky" }).click();
    await page.locator(".notice.error").first().waitFor();
    await page.reload();
    await page.getByLabel("Score 1").waitFor();
    if (!(await page.locator("#prompt").count())) await page.click("#undo");
    while (await settled(page)) await page.getByRole("button", { name: "Safe" }).press("Enter");
    assert.match(await page.textContent("#ending"), /you 3/);
  });
}

inBrowser("a game starts without waiting for the gallery's pictures", shipped, async (page, project) => {
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    window.paths = [];
    Worker.prototype.postMessage = function (message) {
      window.paths.push(message.path ?? "");
      post.call(this, message);
    };
    new MutationObserver((_, observer) => {
      if (!document.querySelector(".gallery .card")) return;
      observer.disconnect();
      document.querySelector("#start").click();
    }).observe(document, { childList: true, subtree: true });
  });
  await exported(page, project, "card-g");
  await settled(page);
  const paths = await page.evaluate(() => window.paths);
  const before = paths.slice(0, paths.indexOf("tables")).filter((path) => path.startsWith("art/"));
  assert.ok(paths.includes("tables") && before.length <= 1, paths.join());
});
