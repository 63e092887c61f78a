import assert from "node:assert/strict";
import { answerByKeys, barriers, dice, inBrowser, isFirefox, phone, settled, shoot } from "./harness.js";
import { shortcomings } from "./in-view.js";

const shipped = { isShipped: true };
const bots = (count) => Array(count).fill("random");
const box = (page, selector) => page.locator(selector).first().boundingBox();

// Lays a position of a shipped game over its setup. `cards` has the types in each zone, first the person's and then the rival's.
function layOut(project, game, cards, more = "") {
  const lines = Object.entries(cards).flatMap(([zone, sides]) =>
    sides.flatMap((types, seat) => types.map((type) => `create("${type}", #{}, ${zone}(seats()[${seat}]));`)),
  );
  const deck = game === "wildmarch" ? "deck" : "library";
  const setup = `for seat in seats() { seat.life = 20; fill_deck(${deck}(seat)); } ${lines.join(" ")} ${more}`;
  project.write(
    `scripts/${game}/position.rhai`,
    `fn setup() { let me = seats()[0]; let foe = seats()[1]; ${setup} }`,
  );
}

inBrowser("seats sit round a trick, and a team is scored together", shipped, async (page, project) => {
  await project.table("spades", 5, bots(3));
  await settled(page);
  await page.keyboard.press("Digit0");
  await page.locator("[data-plate=south]", { hasText: "bid nil" }).waitFor();
  assert.match(await page.textContent("[data-plate=north]"), /partner/);
  while ((await settled(page)) && (await page.locator(".slot .card").count()) < 2) await answerByKeys(page);
  const [south, west, north, east] = await Promise.all(
    ["south", "west", "north", "east"].map((seat) => box(page, `.slot[data-seat=${seat}]`)),
  );
  assert.ok(west.x < north.x && north.x < east.x && north.y < south.y);
  const played = await page.getAttribute(".slot[data-seat=east] .card", "data-label");
  assert.match(await page.textContent("#last-move"), new RegExp(`takes the trick.*east plays ${played}`));
  while (await settled(page)) await answerByKeys(page);
  assert.match(await page.textContent("#ending"), /Points: you and north -?\d+, west and east -?\d+\./);
  await page.click("[data-score=south]");
  assert.match(
    await page.textContent("#reason"),
    /100 in turn 13, after "south (makes nil|fails at nil, and its tricks count only as bags)"/,
  );
});

inBrowser(
  "a pass names its receiver and waits for Done, and a penalty looks bad",
  shipped,
  async (page, project) => {
    await project.table("hearts", 5, bots(3));
    await page.locator("#prompt", { hasText: "Pass three cards to west" }).waitFor();
    for (const key of ["ArrowRight", "Enter", "ArrowRight", "Enter", "ArrowRight", "Enter"])
      await page.keyboard.press(key);
    assert.equal(await page.textContent("#count"), "3 of 3");
    await page.keyboard.press("Enter");
    await page.locator(".own .badge").first().waitFor();
    assert.equal(await page.locator(".own .card[aria-label$='. new']").count(), 3);
    while ((await settled(page)) && !(await page.locator(".delta").count())) await answerByKeys(page);
    assert.match(await page.textContent(".delta.is-bad"), /^\+\d+, for the worse/);
  },
);

inBrowser(
  "a crowded duel fits a phone, and an attack can be cancelled",
  { ...shipped, ...phone },
  async (page, project) => {
    const types = JSON.parse(project.run("cards", "wildmarch", "--json")).cards.map(({ type }) => type);
    const creatures = [
      "fen_drake",
      "ash_hound",
      "flint_hare",
      "spark_weasel",
      "tinder_imp",
      "sapling",
      "tadpole",
    ];
    const changes = `me.wells = 9; for c in field(foe) { grant(c, "ward"); } let hurt = first(field(me)); hurt.wounds = 1; buff(hurt, "attack", 2);`;
    layOut(
      project,
      "wildmarch",
      { field: [creatures, creatures], camp: [["sling"], ["sling"]], hand: [types.slice(0, 9), []] },
      changes,
    );
    await project.table("wildmarch", 3, ["rush"]);
    await settled(page);
    await shoot(page, "crowded-duel");
    assert.deepEqual(await shortcomings(page), []);
    assert.equal(await page.locator("[data-zone='rival.field'] .card").count(), 7);
    assert.match(await page.textContent("[data-plate=rival]"), /20 life.*mana 0 of 0/);
    const drake = page.locator(".mine [data-label='Fen Drake']");
    assert.deepEqual(await drake.locator(".is-better.is-raised, .is-worse.is-lowered").allTextContents(), [
      "9",
      "6",
    ]);
    const places = () =>
      page
        .locator(".half .card")
        .evaluateAll((cards) => cards.map((card) => `${card.offsetLeft} ${card.offsetTop}`));
    const before = await places();
    await drake.tap();
    await page.locator("#prompt", { hasText: "Fen Drake: Attack what?" }).waitFor();
    await shoot(page, "crowded-attack");
    assert.deepEqual([await shortcomings(page), await barriers(page)], [[], []]);
    assert.equal(await page.getAttribute(".is-acting", "data-label"), "Fen Drake");
    assert.deepEqual(await places(), before);
    await page.tap("#cancel");
    await page.locator("#prompt", { hasText: "Play or attack" }).waitFor();
    assert.ok(await page.isDisabled("#undo"));
  },
);

inBrowser(
  "on a phone a card with no text opens like the rest, and a hand that is partly known shows its backs",
  { ...shipped, ...phone },
  async (page, project) => {
    const hand = [
      ["ash_hound", "flint_hare"],
      ["fen_drake", "ash_hound", "ash_hound"],
    ];
    layOut(project, "wildmarch", { hand }, "me.wells = 5; reveal(first(hand(foe)), me);");
    await project.table("wildmarch", 3, ["rush"]);
    await settled(page);
    const theirs = page.locator("[data-zone='rival.hand'] .card");
    assert.deepEqual(
      await theirs.evaluateAll((cards) => cards.map((card) => card.dataset.label ?? card.ariaLabel)),
      ["A hidden card ×2", "Fen Drake"],
    );
    await page.locator(".own .option[data-label='Ash Hound']").first().tap();
    await page.locator("#choose").waitFor();
    assert.equal(await page.locator("[data-zone='player.field'] .card").count(), 0);
  },
);

inBrowser(
  "cards turn, lie under others and face each other, and a block is two clicks",
  shipped,
  async (page, project) => {
    project.write(
      "content/cinderveil/cards/test.csv",
      "Name,Type,Cost,Might,Grit\nOx,creature,1,2,2\nElk,creature,1,3,3\nYoke,aura,1,,\nMud,land,,,",
    );
    const more = `let yoke = create("yoke", #{}, field(me)); yoke.attached = first(field(foe)); let mud = first(lands(me)); mud.tapped = true; set_next_seat(foe);`;
    layOut(
      project,
      "cinderveil",
      {
        field: [
          ["ox", "elk"],
          ["ox", "elk"],
        ],
        lands: [["mud"], ["mud"]],
      },
      more,
    );
    project.write(
      "scripts/cinderveil/players/bold.rhai",
      `fn answer(seat, prompt, options) { if prompt == "Attack with which?" { options } else { options[options.len - 1] } }`,
    );
    await project.table("cinderveil", 1, ["bold"]);
    await page.locator("#prompt", { hasText: "Block how?" }).waitFor();
    const rows = await Promise.all(
      ["rival.lands", "rival.field", "player.field", "player.lands"].map((zone) =>
        box(page, `[data-zone='${zone}']`),
      ),
    );
    const [farLands, far, near, nearLands] = rows;
    const middle = ({ x, width }) => x + width / 2;
    assert.ok(far.y + far.height <= near.y && near.x < middle(far) && middle(far) < near.x + near.width);
    assert.ok(farLands.y < far.y + far.height && nearLands.y + nearLands.height > near.y);
    assert.match(
      await page.getAttribute(".theirs .bundle .attachment", "aria-label"),
      /^Yoke\. attached to Ox/,
    );
    assert.match(await page.getAttribute(".mine .is-turned", "aria-label"), /^Mud\. tapped/);
    await page.click(".mine [data-label=Elk]");
    assert.ok(await page.isDisabled("#confirm"), "half a pair cannot be confirmed");
    await page.click(".theirs [data-label=Ox]");
    await shoot(page, "block");
    assert.deepEqual(
      await page
        .locator(".word[aria-pressed=true]")
        .evaluateAll((words) => words.map((word) => word.firstChild.data)),
      ["Elk + Ox"],
    );
    await page.click("#confirm");
    await page.locator("#last-move", { hasText: /Elk blocks Ox.*rival's Ox is buried/ }).waitFor();
  },
);

inBrowser("a blocker's marks and a dead card's effect can be read", shipped, async (page, project) => {
  // Here the cards are large enough to be as in print.
  await page.setViewportSize({ width: 1280, height: 900 });
  const cards = { field: [["fuse_bearer"], ["gale_heron"]], lands: [["old_grove"], []] };
  layOut(project, "cinderveil", { ...cards, hand: [["sudden_bloom"], []] });
  project.write(
    "scripts/cinderveil/players/wall.rhai",
    `fn answer(seat, prompt, options) { if prompt == "Block how?" { [options[0]] } else { options[options.len - 1] } }`,
  );
  await project.table("cinderveil", 1, ["wall"]);
  const passUntil = async (goal) => {
    while ((await settled(page)) && !(await goal.count())) await page.locator(".word.option").last().click();
  };
  await passUntil(page.locator("#prompt", { hasText: "Attack with which?" }));
  await page.click(".mine [data-label='Fuse Bearer']");
  await page.click("#confirm");
  const mark = page.locator(".tile-face .marks > span", { hasText: "blocking Fuse Bearer" });
  await passUntil(mark);
  await shoot(page, "blocked");
  assert.ok(await mark.isVisible());
  await passUntil(page.locator("#prompt", { hasText: "Choose a target" }));
  await shoot(page, "trigger");
  assert.match(await page.textContent("#pending li"), /^Fuse Bearer .*: When this dies, it deals 1/);
  assert.deepEqual(await shortcomings(page), []);
});

for (const [name, settings] of [
  ["desktop", { viewport: { width: 1280, height: 800 } }],
  ["phone", phone],
]) {
  inBrowser(
    `a market stays still on a ${name}, with its prices and its empty piles`,
    { ...shipped, ...settings },
    async (page, project) => {
      project.write(
        "scripts/lanternport/sale.rhai",
        `fn before_turn(event) { event.seat.discount = 1; if game().turn == 3 { destroy(pile(market(), "rot")); } }
       fn after_turn(event) { if game().turn == 2 { for n in 0..9 { move(pile(market(), "rot"), scrap()); } } }`,
      );
      await project.table("lanternport", 7, ["random"]);
      const seen = new Set();
      for (let answers = 0; answers < 10 && (await settled(page)); answers++) {
        const places = await page
          .locator(".market .card")
          .evaluateAll((cards) => cards.map(({ offsetLeft, offsetTop }) => [offsetLeft, offsetTop]));
        seen.add(JSON.stringify(places));
        await answerByKeys(page, dice(answers + 1));
      }
      await settled(page);
      assert.equal(seen.size, 1, [...seen].join("\n"));
      assert.equal(await page.getAttribute(".market .gone", "aria-label"), "Rot: none left");
      assert.match(await page.getAttribute(".market [data-label=Headland]", "aria-label"), /cost 7/);
      assert.match(await page.textContent(".log"), /teal buys/);
    },
  );
}

inBrowser(
  "cards move, unless that is not wanted",
  // Firefox is started with reduced motion, and its driver cannot change that.
  { ...shipped, reducedMotion: "no-preference", skip: isFirefox },
  async (page, project) => {
    await project.table("hearts", 5, bots(3));
    await page.evaluate(() => {
      const own = Element.prototype.animate;
      window.moved = [];
      Element.prototype.animate = function (...given) {
        window.moved.push(this.className);
        return own.apply(this, given);
      };
    });
    const movesOf = async (answers) => {
      for (; answers > 0 && (await settled(page)); answers--) await answerByKeys(page);
      await settled(page);
      return page.evaluate(() => window.moved.splice(0));
    };
    assert.ok((await movesOf(3)).includes("card ghost"));
    await page.emulateMedia({ reducedMotion: "reduce" });
    assert.deepEqual(await movesOf(2), []);
  },
);

inBrowser("a finished game is stepped through, with the chances", shipped, async (page, project) => {
  await project.table("card-g", 1, ["random"]);
  while (await settled(page)) await answerByKeys(page);
  await page.press("#review", "Enter");
  await page.locator(".legend", { hasText: /you \d+%.*rival \d+%/ }).waitFor();
  await page.locator("[data-zone='.deck']").waitFor();
  await page.keyboard.press("ArrowRight");
  await page.locator(".own .card").waitFor();
  assert.equal(await page.locator("[data-zone='.deck'] .card").count(), 19);
  assert.equal(await page.locator("[data-zone='.deck'] .card[aria-pressed=true]").count(), 1);
  await page.locator("#swings .waiting", { hasText: "Looking" }).waitFor({ state: "detached" });
  await page
    .locator("#swings button", { hasText: /▼ you \d+% → \d+%\..*you picked .*The bot would have picked/ })
    .first()
    .click();
  await shoot(page, "review");
  assert.deepEqual(await barriers(page), []);
  await page.click("#end-review");
  await page.locator("#ending").waitFor();
});

inBrowser(
  "the menu takes a tap outside it, and a second click puts a card back",
  { ...shipped, ...phone },
  async (page, project) => {
    await project.table("set", 1, []);
    await page.tap("#menu");
    await page.tap("[data-position='2']");
    assert.deepEqual(
      [await page.isVisible(".more"), await page.locator("[aria-pressed=true]").count()],
      [false, 0],
    );
    await page.dblclick("[data-position='4']");
    assert.equal(await page.locator("[aria-pressed=true]").count(), 0);
  },
);

inBrowser(
  "the lobby keeps its form and Play in view, and words a refusal",
  shipped,
  async (page, project) => {
    await page.goto(project.address);
    await page.click("[data-game=wildmarch]");
    assert.ok((await box(page, "#start")).y > 0);
    await page.click("[data-game=card-g]");
    // In Firefox, `fill` adds to the number that is there.
    await page.locator("[name='option:hand_size']").evaluate((field) => {
      field.value = "11";
      field.dispatchEvent(new Event("input"));
    });
    project.write("content/card-g/cards/fresh.toml", 'label = "Fresh"');
    await page.getByRole("button", { name: "Fresh" }).waitFor();
    await page.click("#start");
    assert.equal(await page.innerText("form .notice"), "two hands of 11 need 22 cards, but deck_size is 20");
    assert.deepEqual(await barriers(page), []);
  },
);

const GAMES = {
  "card-g-mana": 1,
  cinderveil: 1,
  "crazy-eights": 1,
  hedgerow: 3,
  lanternport: 1,
  "set-junior": 0,
  spades: 3,
};
for (const [game, others] of isFirefox ? [] : Object.entries(GAMES)) {
  inBrowser(
    `${game} is played by keyboard, with no barrier that a check finds`,
    shipped,
    async (page, project) => {
      await project.table(game, 2, bots(others));
      for (let [answers, roll] = [0, dice(7)]; answers < 6 && (await settled(page)); answers++)
        await answerByKeys(page, roll);
      await settled(page);
      assert.ok(await page.evaluate(() => document.activeElement.matches(".stage *, .asking *")));
      assert.ok((await page.textContent("#announcer")).length > 0);
      assert.deepEqual(await barriers(page), []);
    },
  );
}
