// What can be picked, and where it lies.

import assert from "node:assert/strict";
import { inBrowser, phone, settled } from "./harness.js";

// The person holds three like Coins and a Gem, and has a Mill in play.
async function shop(project, turn, more = "") {
  project.write(
    "content/shop/game.toml",
    `seats = ["you", "b"]
     ${more}
     zones.hand = { per_seat = true, visible = "owner" }
     zones.field = { per_seat = true, active = true }`,
  );
  project.write("content/shop/cards/cards.csv", "Name,Text\nCoin,Pays 1.\nGem,Pays 2.\nMill,Grinds.");
  project.write("scripts/shop/cards/mill.rhai", 'fn ability_grind(card) { note("ground"); }');
  project.write(
    "scripts/shop/rules.rhai",
    `fn setup() { let me = seats()[0]; fill(hand(me), "coin", 3); fill(hand(me), "gem", 1); fill(field(me), "mill", 1); }
     fn turn(seat) { ${turn} }
     fn is_over() { game().turn == 1 }
     fn score(seat) { 0 }`,
  );
  await project.table("shop", 1, ["random"]);
  await settled(project.page);
}

for (const [size, settings] of [
  ["desktop", {}],
  ["phone", phone],
]) {
  inBrowser(
    `the pass keeps its place on a ${size}, whatever else is offered`,
    settings,
    async (page, project) => {
      await shop(
        project,
        `choose(seat, cards(hand(seat)) + ["Pass"], "Play");
       choose(seat, [last(hand(seat)), "Pass"], "Play just this one?");
       choose(seat, abilities(seat) + ["Wait a while", "Pass"], "Anything else?");`,
      );
      const places = [];
      for (const prompt of ["Play", "just this", "Anything"]) {
        await page.locator("#prompt", { hasText: prompt }).waitFor();
        const pass = page.locator(".word", { hasText: "Pass" });
        places.push(await pass.boundingBox());
        await pass.press("Enter");
      }
      for (const { x, y } of places)
        assert.ok(Math.hypot(x - places[0].x, y - places[0].y) < 6, JSON.stringify(places));
    },
  );
}

inBrowser("a card picks its ability, and any like card picks the one on offer", {}, async (page, project) => {
  await shop(
    project,
    `activate(choose(seat, abilities(seat) + ["Pass"], "Use?"));
     note(\`spent \${choose(seat, [first(hand(seat)), "Keep it"], "Spend a Coin?")}\`);`,
  );
  await page.click(".mine [data-label=Mill]");
  await page.locator("#prompt", { hasText: "Spend a Coin?" }).waitFor();
  assert.deepEqual(
    await page.locator(".is-idle").evaluateAll((cards) => cards.map(({ dataset }) => dataset.label)),
    ["Gem"],
  );
  await page.click(".own [data-label=Coin]:not(.option) >> nth=-1");
  await page.locator(".log li", { hasText: "spent Coin" }).waitFor();
});

inBrowser(
  "a hand is not dimmed for a bid, and a small card shows a text that fits",
  phone,
  async (page, project) => {
    await shop(project, 'fill(hand(seat), "gem", 14); choose(seat, 0..5, "Bid");');
    assert.equal(await page.locator(".is-idle").count(), 0);
    assert.ok((await page.locator(".own .card").first().boundingBox()).height <= 112);
    assert.equal(await page.locator(".own .about:visible").count(), 18);
  },
);

inBrowser("Help opens while the table is busy", {}, async (page, project) => {
  await shop(project, 'choose(seat, 0..5, "Bid");', 'help = "Bid well."');
  await page.route("**/examples", () => {});
  await page.click("#help");
  await page.locator("#rules", { hasText: "Bid well." }).waitFor();
});

inBrowser(
  "an example's cards lie in the order in which its words name them",
  { isShipped: true },
  async (page, project) => {
    await project.table("ultraset", 1, []);
    await page.click("#help");
    const example = page.locator(".example").first();
    const words = await example.locator("p").textContent();
    const labels = await example
      .locator(".card")
      .evaluateAll((cards) => cards.map(({ ariaLabel }) => ariaLabel));
    assert.ok(
      words.includes(`${labels[0]} with ${labels[1]}, and ${labels[2]} with ${labels[3]}, both need`),
      words,
    );
  },
);
