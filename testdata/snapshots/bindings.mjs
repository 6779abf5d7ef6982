// Plant, converted from Plant.spl by spl2js.
import * as bound from "./runtime/app/bound.mjs";
import * as edge from "./runtime/values/edge.mjs";
import * as float from "./runtime/values/float.mjs";
import * as rstring from "./runtime/values/rstring.mjs";
import * as standalone from "./runtime/app/standalone.mjs";
import * as bindings from "./bindings.mjs";

export const application = {
  name: "Plant",
  needs: bound.missing(bindings, {
    plant_native_Smooth: "plant.native::Smooth",
    plant_native_label: "plant.native::label",
  }),
  create: createPlant,
};

function createPlant(app) {
  // Start code for spl.utility::Beacon - nodeId = 1
  // Raw · Plant.spl:6:5
  let rawIteration = 0;
  function* runRaw() {
    while (rawIteration < 4 && !app.stopping) {
      yield* onSmoothed({ sensor: "tank", level: 8 * Number(rawIteration) });
      rawIteration++;
      if (app.turnIsOver()) yield;
    }
    if (rawIteration < 4) return;
    yield* onSmoothedPunct("WindowMarker");
    yield* onSmoothedPunct("FinalMarker");
  }
  app.spawn(runRaw);

  // Start code for plant.native::Smooth - nodeId = 2
  // Smoothed · Plant.spl:11:5
  let smoothedLatestRaw = defaultRaw();
  const smoothedOperator = app.operator("Smoothed");
  const smoothedBinding = new bound.Binding(app, bindings.plant_native_Smooth, smoothedOperator, {
    params: { value: Object.assign(smoothedValue, { attribute: "level" }), weight: 0.5 },
    inputs: [{ name: "Raw", attributes: { sensor: "rstring", level: "float64" } }],
    outputs: [
      {
        name: "Smoothed",
        attributes: { sensor: "rstring", level: "float64", seen: "int32" },
        build: smoothedBuildSmoothed,
      },
    ],
  });
  const smoothedLock = app.lock();
  function* onSmoothed(raw) {
    yield* smoothedLock.acquire();
    try {
      yield* smoothedDeliver();
      smoothedLatestRaw = raw;
      smoothedBinding.call("onTuple", exportRaw(raw), 0);
      yield* smoothedDeliver();
    } finally {
      smoothedLock.release();
    }
  }
  function* onSmoothedPunct(punct) {
    yield* smoothedLock.acquire();
    try {
      if (punct === "WindowMarker") {
        yield* smoothedDeliver();
        smoothedBinding.call("onPunct", "WindowMarker", 0);
        yield* smoothedDeliver();
      } else {
        yield* smoothedDeliver();
        smoothedBinding.call("onPunct", "FinalMarker", 0);
        yield* smoothedDeliver();
        smoothedBinding.call("finish");
        yield* smoothedDeliver();
      }
    } finally {
      smoothedLock.release();
    }
  }
  function smoothedValue() {
    return smoothedLatestRaw.level;
  }
  function smoothedBuildSmoothed(given) {
    return {
      sensor: Object.hasOwn(given, "sensor") ? edge.rstring(given.sensor, "sensor") : smoothedLatestRaw.sensor,
      level: edge.float64(smoothedBinding.evaluate("Estimate", []), "the result of Estimate"),
      seen: Object.hasOwn(given, "seen") ? edge.int32(given.seen, "seen") : 0,
    };
  }
  function* smoothedDeliver() {
    yield* smoothedLock.acquire();
    try {
      for (let item; (item = yield* smoothedBinding.next()); ) {
        if (item.tuple) onOut(item.tuple);
      }
    } finally {
      smoothedLock.release();
    }
  }
  function* watchSmoothed() {
    for (;;) {
      yield* smoothedDeliver();
      yield smoothedBinding.unprompted;
    }
  }
  app.spawnTimer(watchSmoothed);

  // Start code for spl.utility::Custom - nodeId = 3
  // Out · Plant.spl:16:5
  function onOut(smoothed) {
    app.printLine(`${label(smoothed.sensor, smoothed.seen)} ${float.text(smoothed.level)}`);
  }

  // label · plant.native/native.function/function.xml
  function label(name, number) {
    app.stdout.flush();
    const result = bound.call("plant.native::label", bindings.plant_native_label, [rstring.decode(name), number]);
    return edge.rstring(result, "the result of plant.native::label");
  }
}

function defaultRaw() {
  return { sensor: "", level: 0 };
}

function exportRaw(value) {
  return { sensor: rstring.decode(value.sensor), level: value.level };
}

await standalone.main(import.meta.url, application);
//# sourceMappingURL=Plant.mjs.map
