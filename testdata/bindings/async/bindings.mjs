const tick = () => new Promise((resume) => setImmediate(resume));

export async function acme_Feed(operator) {
  await tick();
  return {
    async run() {
      for (let id = 0; id < operator.params.count; id++) await operator.submit({ id, tag: operator.params.mode });
      operator.punctuate();
    },
  };
}

export function acme_Lookup(operator) {
  let total = 0n;
  return {
    async onTuple({ id }) {
      total += id;
      if (!operator.params.keep()) return;
      await tick();
      operator.submit({});
    },
    onPunct(marker) {
      if (marker === "WindowMarker") operator.punctuate(0);
    },
    finish: () => operator.submit({ total: `${operator.params.keys.map((key) => key.attribute)} ${total}` }, 1),
    functions: { Width: (id) => String(id).length },
  };
}

export function acme_Store(operator) {
  const lines = [JSON.stringify(operator.inputs[0].window)];
  return {
    onTuple: (tuple, port) => void lines.push(`${port}: ${Object.values(tuple)}`),
    onPunct: (marker, port) => void lines.push(`${port}: ${marker}`),
    async close() {
      await tick();
      console.log(lines.join("\n"));
    },
  };
}
