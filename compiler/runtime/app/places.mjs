// Finds the places in the SPL that a stack of generated code stands for. It needs nothing of Node.

/** @typedef {{ name: string, origins?: string[], first: number, last: number }} Section */
/** @typedef {{ sources: string[], mappings: string, x_spl2js_operators?: Section[] | null }} SourceMap Inner operators come first. */
/** @typedef {{ file: string, line: number, column: number }} Place */
/** @typedef {{ places: Place[], operator?: Section }} Whereabouts The innermost place comes first. */

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const MAX_PLACES = 8;

/** @param {string} segment */
function numbersOf(segment) {
  const numbers = [];
  let [bits, shift] = [0, 0];
  for (const letter of segment) {
    const digit = DIGITS.indexOf(letter);
    bits |= (digit & 31) << shift;
    shift += 5;
    if (digit >= 32) continue;
    numbers.push(bits & 1 ? -(bits >>> 1) : bits >>> 1);
    bits = shift = 0;
  }
  return numbers;
}

/**
 * @param {SourceMap} map
 * @returns {{ start: number, place?: Place }[][]} The runs of each generated line.
 */
function decode({ sources, mappings }) {
  let [source, line, column] = [0, 1, 1];
  return mappings.split(";").map((segments) => {
    let start = 1;
    return segments.split(",").filter(Boolean).map(numbersOf).map((steps) => {
      start += steps[0];
      if (steps.length === 1) return { start };
      return { start, place: { file: sources[(source += steps[1])], line: (line += steps[2]), column: (column += steps[3]) } };
    });
  });
}

/**
 * @param {SourceMap} map
 * @param {string} url The generated module.
 * @returns {(stack: string) => Whereabouts}
 */
export function locator(map, url) {
  const lines = decode(map);
  return (stack) => {
    /** @type {Map<string, Place>} */
    const places = new Map();
    let operator;
    for (const frame of stack.split(`${url}:`).slice(1)) {
      const [line, column] = frame.split(":", 2).map((digits) => parseInt(digits, 10));
      const place = lines[line - 1]?.findLast(({ start }) => start <= column)?.place;
      if (place && places.size < MAX_PLACES) places.set(spell(place), place);
      operator = map.x_spl2js_operators?.find(({ first, last }) => first <= line && line <= last);
      if (operator) break;
    }
    return { places: [...places.values()], operator };
  };
}

/** @param {Place} place */
function spell({ file, line, column }) {
  return `${file}:${line}:${column}`;
}

/**
 * The lines that follow an error's message.
 * @param {Whereabouts} whereabouts
 */
export function describe({ places, operator }) {
  const within = operator ? [`  in ${operator.name}`, ...(operator.origins ?? []).map((origin) => `  from ${origin}`)] : [];
  return [...places.map((place) => `  at ${spell(place)}`), ...within];
}
