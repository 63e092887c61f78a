// A server in a temporary project, and a page on it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { chromium } from "playwright-core";

export function launch() {
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking"];
  return chromium.launch({ executablePath: process.env.CHROMIUM, args });
}

export async function open(browser, settings = {}) {
  const folder = mkdtempSync(join(tmpdir(), "cardwright-"));
  cpSync(new URL("../released/pack", import.meta.url), folder, { recursive: true });
  const env = { ...process.env, CARDWRIGHT_DATA: join(folder, ".data") };
  const server = spawn(process.env.CARDWRIGHT, ["serve", "--port", "0"], { cwd: folder, env });
  const address = String((await once(server.stdout, "data"))[0]).match(/http:\S+/)[0];
  const page = await (await browser.newContext({ reducedMotion: "reduce", ...settings })).newPage();
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("dialog", (dialog) => problems.push(`a script ran: ${dialog.message()}`));
  page.on("request", (request) => {
    if (!request.url().startsWith(address) && !request.url().startsWith("data:"))
      problems.push(request.url());
  });
  await page.goto(address);
  return {
    page,
    problems,
    write(path, text) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    },
    async start(game, seed, opponents = []) {
      await page.goto(`${address}#/`);
      await page.click(`[data-game="${game}"]`);
      await page.fill("[name=seed]", String(seed));
      for (const [index, opponent] of opponents.entries()) {
        await page
          .locator("[name=player]")
          .nth(index + 1)
          .selectOption(opponent);
      }
      await page.click("#start");
      await settled(page);
    },
    async close() {
      await page.context().close();
      server.kill();
      await once(server, "exit");
      rmSync(folder, { recursive: true });
    },
  };
}

// Waits for a question or the ending. Gives whether the game goes on.
export async function settled(page) {
  await page.locator(".stage:not([aria-busy]) ~ .bar :is(#prompt, #ending)").waitFor({ timeout: 120_000 });
  return (await page.locator("#ending").count()) === 0;
}

// Finds a set from the names that a screen reader would hear.
export async function findSet(page) {
  const labels = await page
    .locator(".card.option")
    .evaluateAll((cards) => cards.map((card) => card.ariaLabel));
  const cards = labels.map((label) => label.replace(/s$/, "").split(" "));
  for (let a = 0; a < cards.length; a++) {
    for (let b = 0; b < a; b++) {
      for (let c = 0; c < b; c++) {
        if (cards[a].every((word, at) => new Set([word, cards[b][at], cards[c][at]]).size !== 2))
          return [a, b, c];
      }
    }
  }
  throw new Error("there is no set on the table");
}
