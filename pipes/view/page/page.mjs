// The page: which boxes are open, which is selected, and what the search has found.
/** @import { Area, Page } from "./scene.d.ts" */
import { Camera } from "./camera.mjs";
import { draw } from "./drawing.mjs";
import { showPanes } from "./panes.mjs";
import { place } from "./placing.mjs";

/** Composites and regions start open, level by level, while the whole is at least this large on the screen. */
const READABLE = 0.6;

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const page = /** @type {Page} */ (JSON.parse(byId("data").textContent ?? ""));
const { boxes, details } = page;
const canvas = /** @type {SVGSVGElement} */ (document.querySelector("#canvas"));
const world = /** @type {SVGGElement} */ (canvas.firstElementChild);
const search = /** @type {HTMLInputElement} */ (byId("search"));
const camera = new Camera(canvas, world);
const groups = [...boxes.keys()].filter((id) => id > 0 && boxes[id].inside);
const searchable = boxes.map(({ name, kind }, id) => {
  const { instance = "", kind: physical = "", originals = [] } = details[id];
  return [name, kind, instance.split(".").pop(), physical.split("::").pop(), ...originals.map(({ title }) => title.split("/").pop())].join("\n").toLowerCase();
});

/** @type {Set<number>} */
let opened = new Set();
let placement = place(page, opened);
let selected = 0;
/** @type {number[]} */
let found = [];

const areaOf = (/** @type {number} */ id) => /** @type {Area} */ (placement.areas.get(id));
const elementOf = (/** @type {number} */ id) => /** @type {SVGGElement | null} */ (world.querySelector(`[data-box="${id}"]`));
const fit = () => camera.centre(areaOf(0));

/** @type {(id: number) => number[]} */
const ancestors = (id) => (boxes[id].parent === 0 ? [] : [...ancestors(boxes[id].parent), boxes[id].parent]);

/** The box itself, or the closed one that it is in. */
const shown = (/** @type {number} */ id) => ancestors(id).find((outer) => !opened.has(outer)) ?? id;

function render() {
  placement = place(page, opened);
  world.innerHTML = draw(page, opened, placement);
  for (const box of world.querySelectorAll(".box")) {
    box.setAttribute("tabindex", "0");
    box.setAttribute("role", "button");
  }
  highlight();
}

function highlight() {
  const [hits, current] = [new Set(found.map(shown)), shown(selected)];
  const touching = placement.routes.filter(({ edge }) => current > 0 && (edge.from === current || edge.to === current));
  const streams = new Set(touching.map(({ edge }) => edge.stream));
  world.classList.toggle("searching", search.value.trim() !== "");
  for (const part of /** @type {NodeListOf<SVGGElement>} */ (world.querySelectorAll("[data-box], [data-stream]"))) {
    const [box, stream] = [Number(part.dataset.box), Number(part.dataset.stream)];
    part.classList.toggle("found", hits.has(box));
    part.classList.toggle("selected", box === current || streams.has(stream));
  }
  const position = found.includes(selected) ? `${found.indexOf(selected) + 1} of ` : "";
  byId("matches").textContent = search.value.trim() && `${position}${found.length} found`;
}

/** Opens or closes a box, which stays where it is on the screen unless it no longer fits. */
function toggle(/** @type {number} */ id) {
  const [before, whole] = [areaOf(id), camera.sees(areaOf(0))];
  if (!opened.delete(id)) opened.add(id);
  render();
  const now = areaOf(id);
  camera.pan((before.x + (before.width - now.width) / 2 - now.x) * camera.scale, (before.y + (before.height - now.height) / 2 - now.y) * camera.scale);
  keepInView(id, whole);
  elementOf(id)?.focus({ preventScroll: true });
}

/**
 * @param {number} id
 * @param {boolean} whole whether all was in view, and should be again if it can be read
 */
function keepInView(id, whole) {
  if (whole && camera.scaleToFit(areaOf(0)) >= READABLE) fit();
  else if (!camera.sees(areaOf(id))) camera.centre(areaOf(id), Math.min(camera.scale, camera.scaleToFit(areaOf(id))));
}

/** Shows the texts of a box, or with 0 those of none. */
function select(/** @type {number} */ id) {
  const whole = camera.sees(areaOf(0));
  selected = id;
  byId("details").hidden = id === 0;
  history.replaceState(null, "", id === 0 ? location.pathname : `#${id}`);
  if (id > 0) {
    const { instance, kind } = details[id];
    byId("name").textContent = boxes[id].name;
    byId("physical").textContent = [...new Set([boxes[id].kind, instance === boxes[id].name ? "" : instance, kind])].filter(Boolean).join("  ·  ");
    showPanes(byId("panes"), page, id);
  }
  if (id > 0 || whole) keepInView(id, whole);
  highlight();
}

/** Selects a box that may be far away, or within closed ones. */
function visit(/** @type {number} */ id) {
  for (const outer of ancestors(id)) opened.add(outer);
  render();
  select(id);
  if (camera.scale < READABLE) camera.centre(areaOf(id), Math.min(1, camera.scaleToFit(areaOf(id))));
}

function openOnly(/** @type {number[]} */ ids) {
  opened = new Set(ids);
  render();
  fit();
}

/** @param {Event} event */
function boxAt({ target }) {
  return Number(/** @type {Element} */ (target).closest("[data-box]")?.getAttribute("data-box") ?? 0);
}

/** The box that the first click of a pair selected. That may have moved it from under the pointer, or put the panes there. */
let clicked = 0;
addEventListener("click", (event) => {
  const [target, id] = [/** @type {Element} */ (event.target), boxAt(event)];
  const again = event.detail === 2 ? clicked : 0;
  clicked = 0;
  if (again > 0) {
    getSelection()?.empty();
    if (boxes[again].inside) toggle(again);
  } else if (canvas.contains(target) && !camera.dragged) {
    if (target.closest(".toggle")) toggle(id);
    else if (event.detail !== 2) select((clicked = id));
  }
});
canvas.addEventListener("keydown", (event) => {
  const id = boxAt(event);
  if (id > 0 && event.key === "Enter") select(id);
  if (id > 0 && event.key === " " && boxes[id].inside) toggle(id);
});
canvas.addEventListener("keyup", (event) => event.key === "Tab" && boxAt(event) > 0 && keepInView(boxAt(event), false));
search.addEventListener("input", () => {
  const query = search.value.trim().toLowerCase();
  found = query === "" ? [] : [...boxes.keys()].filter((id) => id > 0 && searchable[id].includes(query));
  highlight();
});
search.addEventListener("keydown", ({ key, shiftKey, isComposing }) => {
  if (key !== "Enter" || isComposing || found.length === 0) return;
  const at = found.indexOf(selected);
  visit(found.at(shiftKey ? Math.max(at, 0) - 1 : (at + 1) % found.length) ?? 0);
});

/** Each is the id of a button, a key, or both. @type {[string, string, () => void][]} */
const actions = [
  ["fit", "0", fit],
  ["zoom-in", "+", () => camera.zoom(1.3)],
  ["zoom-out", "-", () => camera.zoom(1 / 1.3)],
  ["open-all", "", () => openOnly(groups)],
  ["close-all", "", () => openOnly([])],
  ["dismiss", "Escape", () => select(0)],
  ["", "/", () => search.select()],
  ["", "ArrowLeft", () => camera.pan(80, 0)],
  ["", "ArrowRight", () => camera.pan(-80, 0)],
  ["", "ArrowUp", () => camera.pan(0, 80)],
  ["", "ArrowDown", () => camera.pan(0, -80)],
];
for (const [button, , action] of actions) if (button) byId(button).addEventListener("click", action);
addEventListener("keydown", (event) => {
  const action = actions.find(([, key]) => key === event.key)?.[2];
  const typing = /** @type {Element} */ (event.target).closest("input, .scroller") && event.key !== "Escape";
  if (!action || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key !== "Escape") event.preventDefault();
  action();
});

const count = boxes.filter(({ role }) => role === "operator").length;
byId("title").textContent = boxes[0].name;
byId("count").textContent = `${count} ${page.function ? "block" : "operator"}${count === 1 ? "" : "s"}`;
byId("open-all").hidden = byId("close-all").hidden = groups.length === 0;
byId("simplified").hidden = !page.simplified;

for (let depth = 0; ; depth++) {
  const deeper = groups.filter((id) => boxes[id].role !== "group" && ancestors(id).length === depth && shown(id) === id);
  const wider = new Set([...opened, ...deeper]);
  if (deeper.length === 0 || camera.scaleToFit(/** @type {Area} */ (place(page, wider).areas.get(0))) < READABLE) break;
  opened = wider;
}
openOnly([...opened]);
const linked = Number(location.hash.slice(1));
if (linked > 0 && boxes[linked]) visit(linked);
