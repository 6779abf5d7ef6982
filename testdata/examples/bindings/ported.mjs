// The scaffold that `spl2js build` writes for this example, filled in.

/**
 * @param {{ params: { value: () => number, weight: number }, submit: (tuple: { seen: number }) => unknown }} operator
 */
export function plant_native_Smooth(operator) {
  const { value, weight } = operator.params;
  let estimate = 0;
  let seen = 0;
  return {
    onTuple() {
      estimate += weight * (value() - estimate);
      operator.submit({ seen: ++seen });
    },
    functions: {
      Estimate: () => estimate,
    },
  };
}

/**
 * @param {string} name
 * @param {number} number
 */
export function plant_native_label(name, number) {
  return `${name}#${number}`;
}
