// Draws a placed scene as SVG text. It runs in the page, and in spl2js for a file.
/** @import { Area, Box, Run, Scene } from "./scene.d.ts" */
/** @import { Placement } from "./placing.mjs" */
import { place } from "./placing.mjs";

const LABEL_LINE = 13;

/** @param {string} text */
function markup(text) {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** @param {Run[]} runs */
function curve(runs) {
  const rounded = runs.map((run) => run.map(Math.round));
  let path = `M${rounded[0][0]} ${rounded[0][2]}`;
  rounded.forEach(([from, to, y], i) => {
    if (i > 0) {
      const [, x0, y0] = rounded[i - 1];
      // Two runs that meet at one x are a turn, which bulges away from the box.
      const bend = from === x0 ? x0 + (i === 1 ? 18 : i === runs.length - 1 ? -18 : 0) : (x0 + from) / 2;
      if (y !== y0) path += `C${bend} ${y0} ${bend} ${y} ${from} ${y}`;
    }
    path += `H${to}`;
  });
  return path;
}

/** @param {Placement["routes"][number]} route */
function drawRoute({ edge, runs, arrow }) {
  const [, x, y] = runs[runs.length - 1].map(Math.round);
  const head = arrow ? `<path class="head" d="M${x} ${y}l-8 -4v8z"/>` : "";
  return `<g class="link" data-stream="${edge.stream}"><title>${markup(edge.title)}</title><path class="line" d="${curve(runs)}"/>${head}</g>`;
}

/** @param {Placement["routes"][number]} route */
function drawLabel({ edge, label }) {
  if (!label || !edge.label) return "";
  const { x, y, width, height } = label;
  const lines = edge.label.lines.map((line, i) => `<text x="${width / 2}" y="${12 + i * LABEL_LINE}">${markup(line)}</text>`);
  return (
    `<g class="label" data-stream="${edge.stream}" transform="translate(${Math.round(x - width / 2)} ${Math.round(y - height / 2)})">` +
    `<title>${markup(edge.title)}</title><rect width="${width}" height="${height}" rx="4"/>${lines.join("")}</g>`
  );
}

/**
 * @param {number} id
 * @param {Box} box
 * @param {Area} area
 * @param {boolean} open
 * @param {string} tone
 */
function drawBox(id, box, area, open, tone) {
  const [x, y, width, height] = [area.x, area.y, area.width, area.height].map(Math.round);
  const classes = ["box", tone, open ? "open" : "closed", ...(box.hidden ? ["unseen"] : [])].join(" ");
  const size = `width="${width}" height="${height}" rx="${open ? 10 : 7}"`;
  const [name, kind] = box.caption.map(markup);
  const toggle = `<g class="toggle" transform="translate(${width - 19} 23)"><circle r="9"/><path d="M-4 0h8${open ? "" : "M0 -4v8"}"/></g>`;
  return (
    `<g class="${classes}" data-box="${id}" transform="translate(${x} ${y})"><title>${markup(`${box.name}\n${box.kind}`)}</title>` +
    (box.inside && !open ? `<rect class="behind" x="4" y="4" ${size}/>` : "") +
    `<rect class="body" ${size}/><text class="name" x="14" y="${kind ? 20 : 28}">${name}</text><text class="kind" x="14" y="35">${kind}</text>` +
    `${box.inside ? toggle : ""}</g>`
  );
}

/**
 * @param {Scene} scene
 * @param {Set<number>} open
 * @param {Placement} placement
 */
export function draw({ boxes }, open, { areas, routes, gates }) {
  const [fed, feeding] = [new Set(routes.map(({ edge }) => edge.to)), new Set(routes.map(({ edge }) => edge.from))];
  const [frames, closed] = /** @type {string[][]} */ ([[], []]);
  areas.forEach((area, id) => {
    const { role } = boxes[id];
    const tone = role !== "operator" || fed.has(id) === feeding.has(id) ? role : fed.has(id) ? "sink" : "source";
    if (id > 0) (open.has(id) ? frames : closed).push(drawBox(id, boxes[id], area, open.has(id), tone));
  });
  const dots = gates.map(({ x, y }) => `<circle class="gate" cx="${Math.round(x)}" cy="${Math.round(y)}" r="3"/>`);
  return frames.concat(routes.map(drawRoute), dots, routes.map(drawLabel).filter(Boolean), closed).join("\n");
}

/**
 * @param {Scene} scene
 * @param {number[] | null} opened
 * @param {string} style
 */
export function drawFile(scene, opened, style) {
  const open = new Set(opened ?? []);
  const placement = place(scene, open);
  const whole = /** @type {Area} */ (placement.areas.get(0));
  const [width, height] = [Math.ceil(whole.width), Math.ceil(whole.height)];
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">
<title>${markup(scene.boxes[0].name)}</title>
<style>
${style}.toggle { display: none; }
</style>
<rect width="${width}" height="${height}" fill="#fff"/>
${scene.simplified ? '<text x="14" y="12" font-family="sans-serif" font-size="11">Part of this graph is too large for a full layout. There, links have no labels and may pass behind boxes.</text>' : ""}
${draw(scene, open, placement)}
</svg>
`;
}
