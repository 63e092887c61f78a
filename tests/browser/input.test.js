import assert from "node:assert/strict";
import { findSet, inBrowser, isFirefox, labels, settled } from "./harness.js";

const shipped = { isShipped: true };
// Driven over BiDi, Firefox counts two clicks as a double one only if they come in one command.
const slowly = { delay: isFirefox ? 0 : 80 };
const option = (position) => `[data-position='${position}']`;
const selected = (page) => page.locator(".option[aria-pressed=true]").count();

async function takeSet(page, score) {
  for (const position of await findSet(page)) await page.click(option(position));
  await page.getByLabel(`Found ${score}`).waitFor();
  await settled(page);
}

// Holds the page's moves of one kind back, until the function that it gives is called.
async function holdBack(page, action) {
  await page.evaluate((action) => {
    const [own, gate] = [window.fetch.bind(window), new Promise((open) => (window.release = open))];
    window.fetch = async (address, request) => {
      if (request.body?.includes(`"${action}"`)) await gate;
      return own(address, request);
    };
  }, action);
  return () => page.evaluate(() => window.release());
}

inBrowser("Backspace and a double click each do one thing", shipped, async (page, project) => {
  await project.start("set", 1);
  await takeSet(page, 1);
  await takeSet(page, 2);
  await page.click(option(0));
  await page.keyboard.press("Backspace");
  assert.equal(await selected(page), 0);
  await page.dblclick("#undo", slowly);
  await page.getByLabel("Found 1").waitFor();
  await page.keyboard.press("Enter");
  await page.locator("#last-move", { hasText: "undo to turn 2, after" }).waitFor();

  const set = await findSet(page);
  const other = [0, 1, 2, 3].find((position) => !set.includes(position));
  for (const position of set.slice(1)) await page.click(option(position));
  await page.dblclick(option(other), slowly);
  await settled(page);
  assert.match(await page.textContent("#remark"), /^not a set/);
  assert.deepEqual([await selected(page), await page.textContent(".score")], [0, "1 found"]);
});

inBrowser("a hint shows that it is coming, and keys work meanwhile", shipped, async (page, project) => {
  await project.start("set", 1);
  const release = await holdBack(page, "hint");
  await page.click("#hint");
  assert.equal(await page.textContent("#hint"), "Hint…");
  await page.keyboard.press("KeyQ");
  await release();
  await page.locator("[data-hinted]").waitFor();
  assert.equal(await selected(page), 1);
});

inBrowser("an undo waits for a bot, and the focus outlasts its turn", shipped, async (page, project) => {
  await project.start("crazy-eights", 1, ["random"]);
  await page.focus("[data-position]");
  await page.keyboard.press("Enter");
  await page.locator(".log li", { hasText: "Turn 3" }).waitFor();
  await settled(page);
  assert.ok(await page.evaluate(() => document.activeElement.matches("[data-position]")));

  const [before, release] = [await labels(page), await holdBack(page, "advance")];
  await page.getByRole("button", { name: "Draw a card" }).click();
  await page.locator(".waiting").waitFor();
  await page.click("#undo");
  await release();
  await settled(page);
  assert.deepEqual(await labels(page), before);
});

inBrowser("a digit picks the number that it is, and a hand can be sorted", shipped, async (page, project) => {
  await project.start("spades", 1, ["random", "random", "random"]);
  await page.click("#menu");
  await page.selectOption("#sort", "suit");
  await page.keyboard.press("Escape");
  const hand = await page
    .locator(".own .card")
    .evaluateAll((cards) => cards.map((card) => card.dataset.label.split(" of ")));
  assert.equal(hand.length, 13);
  const rank = (index) => "2 3 4 5 6 7 8 9 10 J Q K A".split(" ").indexOf(index);
  assert.deepEqual(
    hand,
    hand.toSorted((one, other) => one[1].localeCompare(other[1]) || rank(one[0]) - rank(other[0])),
  );
  await page.keyboard.press("Digit2");
  await page.locator(".log li", { hasText: "south bids 2" }).waitFor();
});

inBrowser(
  "a hand with no legal card looks it, and the ending cannot be skipped",
  {},
  async (page, project) => {
    project.write(
      "scripts/card-g/rules.rhai",
      `fn setup() { generate(hand(seats()[0]), 3); }
     fn turn(seat) { choose(seat, ["Pass"], "Nothing fits"); }
     fn is_over() { game().turn == 1 }
     fn score(seat) { 0 }`,
    );
    await project.start("card-g", 1, ["random"]);
    assert.equal(await page.locator(".own .card.is-idle").count(), 3);
    const address = page.url();
    await page.dblclick("[data-position]", { delay: 150 });
    await page.click("#again", { trial: true });
    assert.deepEqual([page.url(), await page.isVisible("#ending")], [address, true]);
  },
);

inBrowser(
  "Set's clock is the same in every browser, and its help has pictures",
  shipped,
  async (page, project) => {
    const started = Date.now();
    await project.start("set", 1);
    const [other, third] = [await project.open(), await project.open()];
    await other.goto(page.url());
    await other.locator("#clock", { hasText: /\d/, hasNotText: /^0:0[0-3]$/ }).waitFor();
    await third.goto(page.url());
    const [minutes, seconds] = (await third.locator("#clock:not(:empty)").textContent()).split(":");
    const shown = 60 * Number(minutes) + Number(seconds);
    assert.ok(shown >= 4 && shown <= (Date.now() - started) / 1000);
    await page.click("#help");
    assert.match(await page.textContent("#rules"), /three more cards.*ends when.*go together.*not a set/s);
    assert.equal(await page.locator("#rules .example .card").count(), 6);
  },
);

inBrowser(
  "the lobby lists every unfinished game, with site data blocked too",
  shipped,
  async (page, project) => {
    for (let seed = 0; seed < 8; seed++)
      await project.call("tables", { game: "set", seed: `${seed}`, options: { table_size: "15" } });
    await page.addInitScript(() =>
      Object.defineProperty(window, "localStorage", {
        get() {
          throw new DOMException("blocked", "SecurityError");
        },
      }),
    );
    await page.goto(`${project.address}#token=${project.token}`);
    await page.waitForURL(`${project.address}#/`);
    await project.start("set", 9);
    await takeSet(page, 1);
    await page.goto(`${project.address}#/`);
    await page.reload();
    await page.click("#palette");
    const entries = page.locator(".unfinished li");
    assert.match(await entries.first().textContent(), /^Set.*20\d\d.*after turn 1: player 1.*seed 9/);
    assert.match(await entries.last().textContent(), /table_size=15/);
    assert.equal(await entries.count(), 9);
    assert.ok((await entries.first().boundingBox()).y < 200);
    for (const name of ["Discard", "Keep", "Discard", "Really discard?"])
      await entries.first().getByRole("button", { name }).press("Enter");
    await page.getByText("Discarded").waitFor();
    assert.equal((await project.call("tables")).length, 8);
  },
);

inBrowser(
  "a saved script is checked at once, and no restart is offered until it is mended",
  {},
  async (page, project) => {
    await project.start("card-g", 1, ["random"]);
    project.write(
      "scripts/card-g/cards/power_plus.rhai",
      "fn on_play(card) {\n  card.power = card.amout;\n}",
    );
    await page
      .locator(".notice", { hasText: /power_plus\.rhai, line 2.*amout/ })
      .first()
      .waitFor();
    project.write(
      "scripts/card-g/rules.rhai",
      'fn setup() {\n  generate(deck(), 10);\n  throw "no deal";\n}\nfn turn(seat) {}\nfn is_over() { true }\nfn score(seat) { 0 }',
    );
    const failure = page.locator(".notice.error", { hasText: /rules\.rhai, line 3: no deal/ });
    await failure.waitFor();
    assert.equal(await page.locator("#restart").count(), 0);
    // This game must end, or the check would find that and withdraw the restart.
    project.write(
      "scripts/card-g/rules.rhai",
      'fn setup() {}\nfn turn(seat) { seat.bonus = choose(seat, [1, 2], "Mended?"); }\nfn is_over() { seats().all(|seat| seat.bonus > 0) }\nfn score(seat) { seat.bonus }',
    );
    project.write("scripts/card-g/cards/power_plus.rhai", "fn on_play(card) {}");
    await failure.waitFor({ state: "detached" });
    await page.click("#restart");
    await page.locator("#prompt", { hasText: "Mended?" }).waitFor();
    assert.equal((await project.call("tables")).length, 1);
  },
);

inBrowser("a card under the pointer is shown without making the table scroll", {}, async (page, project) => {
  await project.start("card-g", 1, ["random"]);
  await page.hover(option(0));
  await page.locator(".preview .card").waitFor();
  const overflow = (app) => [app.scrollWidth - app.clientWidth, app.scrollHeight - app.clientHeight];
  assert.deepEqual(await page.locator("#app").evaluate(overflow), [0, 0]);
  const { x, width } = await page.locator(".preview .card").boundingBox();
  assert.ok(x + width <= page.viewportSize().width);
});

inBrowser("a click counts though the table changes size while it is held", {}, async (page, project) => {
  await project.start("card-g", 1, ["random"]);
  await page.hover(option(0));
  await page.mouse.down();
  await page.evaluate(async () => {
    document.querySelector(".table").style.height = "calc(100% - 2px)";
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
  });
  await page.mouse.up();
  await page.locator(".log li", { hasText: "player picks" }).waitFor();
});
