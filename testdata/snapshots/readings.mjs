// Readings, converted from Readings.spl by spl2js.
import * as csv from "./runtime/formats/csv.mjs";
import * as fileReading from "./runtime/adapters/fileReading.mjs";
import * as float from "./runtime/values/float.mjs";
import * as scanning from "./runtime/values/scanning.mjs";
import * as standalone from "./runtime/app/standalone.mjs";
import * as windowing from "./runtime/operators/windowing.mjs";

export const application = {
  name: "Readings",
  submissions: [{ composite: "Readings", name: "limit", required: false }],
  dataDirectories: ["./toolkit-files/data"],
  create: createReadings,
};

function createReadings(app) {
  const limit = scanning.toFloat64(app.submission("Readings", "limit") ?? "30");

  // Start code for spl.adapter::FileSource - nodeId = 1
  // All · Readings.spl:10:5
  const allInput = new csv.CsvReader(app, { attributes: ["sensor", "millis", "celsius"], headerLines: true });
  const allFile = new fileReading.InputFile(app);
  function parseReading(input) {
    return {
      sensor: input.rstringField(""),
      millis: input.int64Field(0),
      celsius: input.float64Field(0),
    };
  }
  function* readAll() {
    allFile.open("readings.csv");
    allInput.start(allFile.name);
    while (!app.stopping && (yield* allInput.fill(allFile))) {
      for (let record; !app.stopping && (record = allInput.next(parseReading)); ) onRecent(record);
    }
    allFile.close();
  }
  app.spawn(readAll);

  // Start code for spl.relational::Aggregate - nodeId = 2
  // Recent · Readings.spl:15:5
  // One reading can be a glitch, so judge each sensor by its last three.
  let recentPartitions = new Map();
  function onRecent(reading) {
    let partition = recentPartitions.get(reading.sensor);
    if (partition === undefined) {
      partition = { id: reading.sensor, tuples: [], first: 0 };
      recentPartitions.set(reading.sensor, partition);
    }
    if (windowing.size(partition) === 3) windowing.evictOldest(partition);
    partition.tuples.push(reading);
    if (windowing.size(partition) === 3) emitRecent(partition);
  }
  function emitRecent(partition) {
    const last = partition.tuples[partition.tuples.length - 1];
    let count = 0;
    let mean = 0;
    let peak = 0;
    for (let i = partition.first; i < partition.tuples.length; i++) {
      const reading = partition.tuples[i];
      count++;
      mean = mean + (reading.celsius - mean) / count;
      if (count === 1 || reading.celsius > peak) peak = reading.celsius;
    }
    onHot({ sensor: last.sensor, mean, peak });
  }

  // Start code for spl.relational::Filter - nodeId = 3
  // Hot · Readings.spl:21:5
  function onHot(recent) {
    if (recent.mean > limit) onAlert(recent);
  }

  // Start code for spl.utility::Custom - nodeId = 4
  // Alert · Readings.spl:23:5
  const warned = new Set();
  function onAlert(recent) {
    if (!warned.has(recent.sensor)) {
      warned.add(recent.sensor);
      app.printLine(`${recent.sensor} runs hot, up to ${float.text(fahrenheit(recent.peak))} F`);
    }
  }
}

// fahrenheit · Readings.spl:4:9
function fahrenheit(celsius) {
  return celsius * 1.8 + 32;
}

await standalone.main(import.meta.url, application);
//# sourceMappingURL=Readings.mjs.map
