// Turns a scene, whose levels were laid out with every box closed, into positions for a set of
// open boxes. Each axis of a level is stretched just where an open box needs room. Stretching
// keeps order and shrinks nothing, so boxes that were apart stay apart.
/** @import { Area, Edge, Level, Run, Scene } from "./scene.d.ts" */

const CLEARANCE = 11;
const FRAME_SIDE = 14;
const FRAME_TOP = 50;
const FRAME_BOTTOM = 18;
/** An open box centres its members, not its frame, on its place, so that a straight link stays straight. */
const LIFT = FRAME_TOP - FRAME_BOTTOM;

/** @typedef {{ from: number, to: number, factor: number }} Demand */
/** @typedef {(position: number) => number} Stretch */

/**
 * @param {Demand[]} demands
 * @returns {Stretch}
 */
function stretch(demands) {
  const cuts = [...new Set(demands.flatMap(({ from, to }) => [from, to]))].sort((a, b) => a - b);
  /** @param {number} position */
  const cutBefore = (position) => {
    let [low, high] = [-1, cuts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (cuts[middle] <= position) low = middle;
      else high = middle - 1;
    }
    return low;
  };
  const factors = cuts.map(() => 1);
  for (const { from, to, factor } of demands) {
    for (let i = cutBefore(from); cuts[i] < to; i++) factors[i] = Math.max(factors[i], factor);
  }
  const moved = cuts.slice(0, 1);
  for (let i = 1; i < cuts.length; i++) moved.push(moved[i - 1] + (cuts[i] - cuts[i - 1]) * factors[i - 1]);
  return (position) => {
    const i = cutBefore(position);
    return i < 0 ? position : moved[i] + (position - cuts[i]) * factors[i];
  };
}

/**
 * @typedef {object} Placement
 * @property {Map<number, Area>} areas of the boxes that show, by their top left corners, parents first
 * @property {{ edge: Edge, runs: Run[], arrow: boolean, label?: Area }[]} routes
 * @property {{ x: number, y: number }[]} gates
 */

/**
 * @param {Scene} scene
 * @param {Set<number>} open
 * @returns {Placement}
 */
export function place({ boxes }, open) {
  /** @type {Map<number, { across: Stretch, down: Stretch, width: number, height: number }>} */
  const frames = new Map();
  /** @type {Placement} */
  const placement = { areas: new Map(), routes: [], gates: [] };
  /** @type {Map<string, [number, number]>} */
  const gates = new Map();
  const areaOf = (/** @type {number} */ id) => /** @type {Area} */ (placement.areas.get(id));

  /** @param {number} id */
  function measure(id) {
    const inside = /** @type {Level} */ (boxes[id].inside);
    const [wider, taller] = /** @type {Demand[][]} */ ([[], []]);
    for (const member of inside.members.filter((member) => open.has(member))) {
      const { x, y, width, height } = boxes[member];
      const frame = measure(member);
      wider.push({ from: x - width / 2, to: x + width / 2, factor: frame.width / width });
      taller.push({ from: y - height / 2, to: y + height / 2, factor: (frame.height + LIFT) / height });
    }
    const [across, down] = [stretch(wider), stretch(taller)];
    const width = Math.max(across(inside.width) + 2 * FRAME_SIDE, id === 0 ? 0 : boxes[id].width);
    const frame = { across, down, width, height: down(inside.height) + (id === 0 ? FRAME_BOTTOM : FRAME_TOP) + FRAME_BOTTOM };
    frames.set(id, frame);
    return frame;
  }

  /**
   * Where a stream leaves or enters a box.
   * @param {number} id
   * @param {number} stream
   * @param {boolean} leaving
   * @returns {[number, number]}
   */
  function port(id, stream, leaving) {
    const { x, y, width, height } = areaOf(id);
    return gates.get(`${id} ${stream}`) ?? [leaving ? x + width : x, y + height / 2];
  }

  /**
   * The run on which feedback passes a box, on the side that faces a height.
   * @param {number} id
   * @param {number} towards
   * @returns {Run}
   */
  function past(id, towards) {
    const { x, y, width, height } = areaOf(id);
    return [x + width, x, towards > y + height / 2 ? y + height + CLEARANCE : y - CLEARANCE];
  }

  /**
   * Joins the runs of an edge to its boxes. Feedback leaves on the right too, and comes round to the left.
   * @param {Edge} edge
   * @param {Run[]} runs
   * @returns {Run[]}
   */
  function route({ from, to, stream }, runs) {
    const [[x0, y0], [x1, y1]] = [port(from, stream, true), port(to, stream, false)];
    if (from === to) return [[x0, x0, y0], past(from, -Infinity), [x1, x1, y1]];
    const [first, between, last] = [runs[0], runs.slice(1, -1), runs[runs.length - 1]];
    if (first[0] < last[0]) return [[x0, first[1], y0], ...between, [last[0], x1, y1]];
    const back = between.map(([left, right, y]) => /** @type {Run} */ ([right, left, y]));
    return [[x0, x0, y0], past(from, runs[1][2]), ...back, past(to, runs[runs.length - 2][2]), [x1, x1, y1]];
  }

  /**
   * @param {number} id
   * @param {Area} area
   */
  function settle(id, area) {
    placement.areas.set(id, area);
    const [frame, inside] = [frames.get(id), boxes[id].inside];
    if (!frame || !inside) return;
    const left = area.x + (area.width - frame.across(inside.width)) / 2;
    const top = area.y + (id === 0 ? FRAME_BOTTOM : FRAME_TOP);
    const across = (/** @type {number} */ x) => left + frame.across(x);
    const down = (/** @type {number} */ y) => top + frame.down(y);
    for (const gate of inside.gates) {
      const [x, y] = [gate.out ? area.x + area.width : area.x, down(gate.y)];
      gates.set(`${id} ${gate.stream}`, [x, y]);
      placement.gates.push({ x, y });
    }
    for (const member of inside.members) {
      const box = boxes[member];
      const { width, height } = frames.get(member) ?? box;
      const [x, y] = frames.has(member)
        ? [(across(box.x - box.width / 2) + across(box.x + box.width / 2)) / 2, (down(box.y - box.height / 2) + down(box.y + box.height / 2) - LIFT) / 2]
        : [across(box.x), down(box.y)];
      settle(member, { x: x - width / 2, y: y - height / 2, width, height });
    }
    for (const edge of inside.edges) {
      const runs = edge.runs.map(([from, to, y]) => /** @type {Run} */ ([across(from), across(to), down(y)]));
      const label = edge.label && { ...edge.label, x: across(edge.label.x), y: down(edge.label.y) };
      placement.routes.push({ edge, runs: route(edge, runs), label, arrow: !frames.has(edge.to) });
    }
  }

  const { width, height } = measure(0);
  settle(0, { x: 0, y: 0, width, height });
  return placement;
}
