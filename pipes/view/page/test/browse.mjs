// Uses pages in a browser, as a reader would. TestPagesInBrowser in cmd/spl2js makes them and runs this:
// node browse.mjs CHROMIUM REPORT AWKWARD_PAGE NAMES_AS_JSON
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const { chromium } = createRequire(new URL("../../../../compiler/runtime/", import.meta.url))("playwright-core");
const [executablePath, report, awkward, names] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => /^(file|data):/.test(request.url()) || problems.push(request.url()));
  const texts = (selector) => page.locator(selector).allTextContents();
  const marked = async (pane) => (await texts(`.pane:nth-child(${pane}) .marked`)).join("\n");
  const box = (name) => page.locator(".box", { has: page.locator(`.name:text-is("${name}")`) });

  await page.goto(pathToFileURL(report).href);
  await page.getByRole("link", { name: "graph" }).click();
  await box("Börse").waitFor();
  assert.deepEqual(await texts(".name"), ["Börse", "Large trades"]);

  await box("Large trades").locator(".toggle").click();
  assert.deepEqual(await texts(".closed .name"), ["Börse", "Large", "print"]);
  await box("Large").click();
  assert.match(await marked(1), /^ *TStream<Trade> large = all.filter.*;$/);
  assert.match(await marked(2), /^ *@spl_note[^]*param filter: lots >= 6;\n *}$/);
  assert.match(await marked(3), /^ *\/\/ Start code for spl.relational::Filter[^]*lots >= 6/);
  const tops = await page.locator(".pane").evaluateAll((panes) => panes.map((pane) => pane.offsetTop));
  assert.deepEqual(tops, [tops[0], tops[0], tops[0]]);
  await page.reload();
  assert.equal(await page.textContent("#name"), "Large", "the address keeps the selection");
  await page.keyboard.press("Escape");
  assert.ok(await page.isHidden("#details"));

  const before = await box("Börse").locator(".name").boundingBox();
  await page.mouse.move(before.x + 5, before.y + 5);
  await page.mouse.down();
  await page.mouse.move(before.x + 55, before.y + 35, { steps: 3 });
  await page.mouse.up();
  const moved = await box("Börse").locator(".name").boundingBox();
  assert.deepEqual([Math.round(moved.x - before.x), Math.round(moved.y - before.y)], [50, 30]);
  assert.ok(await page.isHidden("#details"), "a drag is no click");
  await page.mouse.wheel(0, -200);
  await page.waitForFunction((width) => document.querySelector(".source .name").getBoundingClientRect().width > 1.2 * width, before.width);

  await page.click("#close-all");
  await box("Large trades").dblclick();
  assert.deepEqual(await texts(".open .name"), ["Large trades"]);
  await page.click("#close-all");
  await page.fill("#search", "PRINT");
  assert.deepEqual(await texts(".found .name"), ["Large trades"]);
  await page.press("#search", "Enter");
  assert.deepEqual(await texts(".box.selected .name"), ["print"]);
  assert.equal(await page.textContent("#matches"), "1 of 1 found");

  await page.goto(pathToFileURL(awkward).href);
  await page.click("#open-all");
  for (const [i, name] of JSON.parse(names).entries()) {
    await page.locator(".closed").nth(i).dispatchEvent("click");
    assert.deepEqual([await page.textContent("#name"), ...(await texts(".closed.selected text"))], [name, name, name]);
    assert.match(await marked(2), new RegExp(`stream<int32 n> S${i} = `));
  }
  assert.equal(await page.locator("body script, body b, body img").count(), 2, "there are only the data and the page's script");
  assert.deepEqual(problems, []);
} finally {
  await browser.close();
}
