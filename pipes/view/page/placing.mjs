// Turns a scene, whose levels were laid out with every box closed, into positions for a set of
// open boxes. Each axis of a level is stretched just where an open box needs room. Stretching
// keeps order and shrinks nothing, so boxes that were apart stay apart.
/** @import { Area, Edge, Level, Run, Scene } from "./scene.d.ts" */

const FRAME_SIDE = 14;
const FRAME_TOP = 50;
const FRAME_BOTTOM = 18;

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

  /** @param {number} id */
  function measure(id) {
    const inside = /** @type {Level} */ (boxes[id].inside);
    const [wider, taller] = /** @type {Demand[][]} */ ([[], []]);
    for (const member of inside.members.filter((member) => open.has(member))) {
      const { x, y, width, height } = boxes[member];
      const frame = measure(member);
      wider.push({ from: x - width / 2, to: x + width / 2, factor: frame.width / width });
      taller.push({ from: y - height / 2, to: y + height / 2, factor: frame.height / height });
    }
    const [across, down] = [stretch(wider), stretch(taller)];
    const width = Math.max(across(inside.width) + 2 * FRAME_SIDE, id === 0 ? 0 : boxes[id].width);
    const frame = { across, down, width, height: down(inside.height) + (id === 0 ? FRAME_BOTTOM : FRAME_TOP) + FRAME_BOTTOM };
    frames.set(id, frame);
    return frame;
  }

  /**
   * Moves the run at one end of an edge to where the edge meets its box.
   * @param {Run} run
   * @param {0 | 1} side of the run that touches the box
   * @param {number} id
   * @param {number} stream
   */
  function attach(run, side, id, stream) {
    const { x, y, width, height } = /** @type {Area} */ (placement.areas.get(id));
    const [endX, endY] = gates.get(`${id} ${stream}`) ?? [side === 0 ? x + width : x, y + height / 2];
    run[side] = endX;
    run[2] = endY;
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
      const x = (across(box.x - box.width / 2) + across(box.x + box.width / 2) - width) / 2;
      const y = (down(box.y - box.height / 2) + down(box.y + box.height / 2) - height) / 2;
      settle(member, { x, y, width, height });
    }
    for (const edge of inside.edges) {
      const backward = edge.runs.length === 0 || edge.runs[0][0] > edge.runs[edge.runs.length - 1][0];
      const runs = edge.runs.map(([a, b, y]) => /** @type {Run} */ (backward ? [across(b), across(a), down(y)] : [across(a), across(b), down(y)]));
      const label = edge.label && { ...edge.label, x: across(edge.label.x), y: down(edge.label.y) };
      if (backward) {
        runs.splice(0, 1, ...turn(edge.from, 0, runs[1]));
        runs.splice(edge.from === edge.to ? runs.length : -1, 1, ...turn(edge.to, 1, edge.from === edge.to ? undefined : runs[runs.length - 2]).reverse());
      }
      attach(runs[0], 0, edge.from, edge.stream);
      attach(runs[runs.length - 1], 1, edge.to, edge.stream);
      for (const end of backward ? [runs[0], runs[runs.length - 1]] : []) end[0] = end[1] = end[end === runs[0] ? 0 : 1];
      placement.routes.push({ edge, runs, label, arrow: !frames.has(edge.to) });
    }
  }

  /**
   * The runs by which feedback leaves a box on its right, or comes round to its left.
   * @param {number} id
   * @param {0 | 1} side
   * @param {Run} [next] the run on the way to the other box
   * @returns {Run[]}
   */
  function turn(id, side, next) {
    const { x, y, width, height } = /** @type {Area} */ (placement.areas.get(id));
    const level = next && next[2] > y + height / 2 ? y + height + 11 : y - 11;
    return [[0, 0, 0], next || side === 0 ? [x + width, x, level] : [x, x, level]];
  }

  const { width, height } = measure(0);
  settle(0, { x: 0, y: 0, width, height });
  return placement;
}
