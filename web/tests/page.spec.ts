import { expect, type Locator, type Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import zlib from "node:zlib";
import { commandLine, HOPELESS, test } from "./server";

const editor = (page: Page): Locator => page.locator(".cm-content");
const summary = (page: Page): Locator => page.getByRole("table", { name: "Summary" });
const outcomes = (page: Page): Locator => page.getByRole("table", { name: "Outcomes" }).first();
const button = (page: Page, name: string): Locator => page.getByRole("button", { name, exact: true }).first();
const picture = (page: Page): Promise<string> =>
  page
    .locator("canvas")
    .first()
    .evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());

async function write(page: Page, text: string): Promise<void> {
  await editor(page).press("Control+A");
  await page.keyboard.insertText(text);
}

async function saved(page: Page, format: string): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, format).click()]);
  return readFileSync(await download.path());
}

let complaints: string[] = [];
test.beforeEach(async ({ page, server }) => {
  complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => /Content Security/.test(message.text()) && complaints.push(message.text()));
  page.on("request", (request) => request.url().includes(server.url) || complaints.push(request.url()));
  await page.goto("/");
  await expect(summary(page)).toContainText("12.24");
});
test.afterEach(() => expect(complaints).toEqual([]));

test("typing redraws the chart, for notation and for programs, and a reload keeps the text", async ({ page }) => {
  const before = await picture(page);
  await editor(page).press("Control+A");
  await page.keyboard.type("2d20kh1");
  await expect(summary(page)).toContainText("13.83");
  expect(await picture(page)).not.toBe(before);

  await write(page, "output [highest 2 of 3d6]");
  await expect(summary(page)).toContainText("8.46");
  await page.reload();
  await expect(editor(page)).toHaveText("output [highest 2 of 3d6]");
});

test("the views show tails, fractions and the smallest chances", async ({ page }) => {
  await write(page, "2d6");
  await button(page, "At least").click();
  await button(page, "Fractions").click();
  await expect(outcomes(page).getByRole("row", { name: /^7 / })).toContainText("58.33%7/12");
  await button(page, "Transpose").click();
  await expect(outcomes(page).getByRole("row", { name: /^2d6 / })).toContainText("100.00%");
  for (const name of ["Transpose", "Fractions", "Exactly", "Log scale"]) await button(page, name).click();

  await write(page, "1000d6");
  await expect(outcomes(page).getByRole("row", { name: /^1000 / })).toContainText("7.06e-777%");
});

test("a narrow range of a million outcomes lists every one", async ({ page }) => {
  await write(page, "d1000000");
  await expect(summary(page)).toContainText("500,000.5");
  for (const [name, value] of Object.entries({ Highest: "123460", Lowest: "123451" })) {
    await page.getByLabel(`${name} outcome shown`).fill(value);
    await page.keyboard.press("Enter");
  }
  await expect(outcomes(page).locator("tbody tr")).toHaveCount(10);
});

test("an error is underlined in place, with its mend", async ({ page }) => {
  await write(page, 'output 3d6\noutput d6 named "🎲" output [higest 3 of 4d6]');
  await expect(page.locator(".problem")).toContainText("highest");
  expect((await page.locator(".cm-lintRange-error").allTextContents()).join("")).toBe("[higest 3 of 4d6]");

  await write(page, "3d6\n\n5d10>8");
  await expect(page.locator(".problem")).toContainText(/Line 3.*5d10cs>=8/);
  await write(page, "3d6");
  await expect(page.locator(".problem, .cm-lintRange-error")).toHaveCount(0);
});

test("completion fills in a built-in call", async ({ page }) => {
  await write(page, "output ");
  await page.keyboard.type("[low");
  await page.getByRole("option", { name: "lowest 3 of 4d6" }).click();
  await expect(summary(page)).toContainText("8.76");
});

test("a slider changes its number in the text, and the odds", async ({ page }) => {
  await write(page, "\\ NOT: 1 \\ SUM: 2 + 3\nDICE: 2\nfunction: f { INNER: 4 }\noutput DICE d6");
  await expect(page.getByRole("slider")).toHaveCount(1);
  await page.getByRole("slider", { name: "DICE" }).press("ArrowRight");
  await expect(editor(page)).toContainText("DICE: 3");
  await expect(summary(page)).toContainText("10.5");
});

test("a link holds the program and the view, and opening one loses no text", async ({ page, browser }) => {
  await write(page, 'output 5d4 named "é🎲"');
  await button(page, "At most").click();
  await button(page, "Share").click();
  expect(page.url()).toContain("#v1.");
  const other = await browser.newPage();
  await other.goto(page.url());
  await expect(summary(other)).toContainText("é🎲");
  await expect(button(other, "At most")).toHaveAttribute("aria-pressed", "true");
  await other.close();

  // Made as the manual says, with none of the page's code.
  const manual = readFileSync(new URL("../../docs/playground.md", import.meta.url), "utf8");
  const link = String(runInNewContext(/```js\n(.*)/.exec(manual)?.[1] ?? "", { zlib }));
  await page.goto(`/${new URL(link).hash}`);
  await expect(summary(page)).toContainText("10.5");
  const padded = (size: number): string =>
    zlib.deflateRawSync('{"program": "9d2"'.padEnd(size - 1) + "}").toString("base64url");
  await page.goto(`/#v1.${padded(4 << 20)}`);
  await expect(summary(page)).toContainText("13.5");
  await page.goto(`/#v1.${padded((4 << 20) + 1)}`);
  await expect(page.getByRole("status")).toContainText("damaged");
  await page.goto("/#v1.cut");
  await expect(page.getByRole("status")).toContainText("damaged");
  await button(page, "Examples").click();
  await page.getByRole("button", { name: "output 5d4" }).click();
  await expect(summary(page)).toContainText("é🎲");
});

test("a stale run is cancelled", async ({ page, server }) => {
  await write(page, HOPELESS);
  await expect.poll(() => server.isWorking()).toBe(true);
  await expect(page.getByRole("progressbar")).toBeVisible();
  await write(page, "d8");
  await expect(summary(page)).toContainText("4.5");
  await expect.poll(() => server.isWorking()).toBe(false);
});

test("a simulation closes in on the exact odds", async ({ page }) => {
  await write(page, "d2");
  await button(page, "Simulate").click();
  await expect(page.locator(".trials")).toContainText(/,000|illion/, { timeout: 40_000 });
  // Six standard errors of a thousand trials.
  await expect(summary(page).locator("td").nth(1)).toHaveText(/^1\.[45]\d$/);
});

test("editing a pay changes the game's text and its edge", async ({ page }) => {
  await button(page, "Games").click();
  await expect(page.locator(".tiles")).toContainText("7.87% 17/216");
  await expect(page.getByRole("img", { name: "Net result" })).toBeVisible();
  const pay = page.getByLabel("Pay for three of my number");
  await pay.fill("pays ");
  await expect(page.locator(".source .problem")).toBeVisible();
  await pay.pressSequentially("20 to 1");
  await expect(page.locator(".tiles")).toContainText("House edge0.00% 0");
  await expect(editor(page)).toContainText('"three of my number" pays 20 to 1 if');
});

test("rolls and draws replay the command line's", async ({ page }) => {
  await button(page, "Roll").click();
  await page.getByLabel("Seed").fill("42");
  await page.keyboard.press("Enter");
  await expect(page.locator(".total")).toHaveText(commandLine(["roll", "4d6kh3", "-q", "--seed", "42"]));
  await expect(page.locator(".die.dropped")).toHaveCount(1);

  await button(page, "Draw").click();
  await page.getByLabel("Seed").fill("42");
  await page.keyboard.press("Enter");
  await expect(page.locator(".balls li")).toHaveText(
    commandLine(["draw", "6", "1..49", "--seed", "42"]).trim().split("\n"),
  );
});

test("the gallery and the reference open their programs", async ({ page }) => {
  await button(page, "Examples").click();
  await page.getByRole("searchbox").fill("narrative");
  await page.getByRole("dialog").getByRole("button", { name: "Narrative dice" }).click();
  await expect(page.getByRole("img", { name: "success and advantage" })).toBeVisible();
  await button(page, "Reference").click();
  await button(page, "Try it").click();
  await expect(summary(page)).toContainText("armour 16");
});

test("a name is text everywhere, exports included", async ({ page }) => {
  const name = "<img src=x onerror=alert(1)>";
  page.on("dialog", () => complaints.push("a script ran"));
  await write(page, `output 2d6 named "${name}" output d{"${name}", "b"} output (d{"${name}", "b"}, d2)`);
  await expect(summary(page)).toContainText(name);
  await expect(outcomes(page)).toContainText(name);
  for (const place of [0, 1]) {
    await page
      .locator(".chart")
      .nth(place)
      .hover({ position: { x: 200, y: 100 } });
    await expect(page.locator(".chart").nth(place).locator(".tip")).toContainText(name);
  }

  const parsed = await page.evaluate(
    (svg) => {
      const picture = new DOMParser().parseFromString(svg, "image/svg+xml");
      return { strays: picture.querySelectorAll("img, parsererror").length, text: picture.documentElement.textContent };
    },
    String(await saved(page, "SVG")),
  );
  expect(parsed).toEqual({ strays: 0, text: expect.stringContaining(name) });
  expect(String(await saved(page, "CSV"))).toContain(`${name},7,0.1666`);
  expect((await saved(page, "PNG")).toString("latin1", 1, 4)).toBe("PNG");
  await expect(page.locator("img[src=x]")).toHaveCount(0);

  await button(page, "Games").click();
  await write(page, `bet "${name}" { roll R: d6 "${name}" pays 4 to 1 if R = 6 }`);
  await expect(page.getByRole("table", { name: "Paytable" })).toContainText(name);
  await expect(page.locator("img[src=x]")).toHaveCount(0);

  await button(page, "Draw").click();
  await button(page, "Names").click();
  await page.getByLabel("One name a line").fill(name);
  await page.getByLabel("How many").fill("1");
  await page.keyboard.press("Enter");
  await expect(page.locator(".balls li")).toHaveText(name);
});

test("every view fits a phone", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  for (const [view, part] of Object.entries({ Games: ".paytable", Roll: ".form", Draw: ".form", Odds: ".outcomes" })) {
    await button(page, view).click();
    await expect(page.locator(part)).toBeVisible();
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  }
});
