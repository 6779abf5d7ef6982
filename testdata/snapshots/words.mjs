// Words, converted from Words.spl by spl2js.
import * as fileReading from "./runtime/adapters/fileReading.mjs";
import * as hashing from "./runtime/values/hashing.mjs";
import * as integer from "./runtime/values/integer.mjs";
import * as linesRuntime from "./runtime/formats/lines.mjs";
import * as rstring from "./runtime/values/rstring.mjs";
import * as scanning from "./runtime/values/scanning.mjs";
import * as standalone from "./runtime/app/standalone.mjs";
import * as table from "./runtime/values/table.mjs";
import * as threading from "./runtime/threads/threading.mjs";
import * as tokenizing from "./runtime/values/tokenizing.mjs";

export const application = {
  name: "Words",
  submissions: [{ composite: "Words", name: "channels", required: false }],
  dataDirectories: ["./toolkit-files/data"],
  create: createWords,
};

function createWords(app) {
  const channels = scanning.toInt32(app.submission("Words", "channels") ?? "2");
  const countsExits = { collectCounts };
  // A worker thread makes only what has moved to it.
  if (app.host.isWorker) return { Counts: { channel: countsChannel, exits: countsExits } };

  // Start code for spl.adapter::FileSource - nodeId = 1
  // Lines · Words.spl:21:5
  const linesInput = new linesRuntime.LineReader(app);
  const linesFile = new fileReading.InputFile(app);
  function parseLines(input) {
    return { line: input.line() };
  }
  function* readLines() {
    linesFile.open("text.txt");
    linesInput.start(linesFile.name);
    while (!app.stopping && (yield* linesInput.fill(linesFile))) {
      for (let record; !app.stopping && (record = linesInput.next(parseLines)); ) onSingle(record);
    }
    linesFile.close();
    onSinglePunct("WindowMarker");
    if (app.stopping) return;
    onSinglePunct("FinalMarker");
  }
  app.spawn(readLines);

  // Start code for spl.utility::Custom - nodeId = 2
  // Single · Words.spl:23:5
  function onSingle(lines) {
    for (const w of new tokenizing.Tokens(rstring.lower(lines.line), " ,.", false)) {
      dealSingle({ word: w });
    }
  }
  function onSinglePunct(punct) {
    if (punct === "FinalMarker") dealSinglePunct("FinalMarker");
  }

  // Start code for spl::Parallel - nodeId = 3
  // Counts · Words.spl:30:5
  const countsChannels = app.parallel("Counts", channels, countsChannel);
  const countsGauge = new threading.Gauge(app, "Counts", countsChannels, { exits: countsExits });
  function dealSingle(single) {
    countsGauge.count();
    countsChannels[hashing.bucket(hashing.ofRstring(single.word), countsChannels.length)].enterSingle(single);
  }
  function dealSinglePunct(punct) {
    for (const each of countsChannels) each.enterSinglePunct(punct);
  }
  function collectCounts(counts) {
    onCommon(counts);
  }
  function countsChannel(channel) {
    // Start code for Graph/input - nodeId = 4
    // Single
    function enterSingle(single) {
      onCounts(single);
    }
    function enterSinglePunct(punct) {
      onCountsPunct(punct);
    }

    // Start code for spl.utility::Custom - nodeId = 5
    // Counts.Counts · Words.spl:4:5
    let seen = new Map();
    function onCounts(single) {
      const seenEntry = seen.get(single.word);
      if (seenEntry !== undefined) {
        seen.set(single.word, (seenEntry + 1) | 0);
      } else {
        seen.set(single.word, 1);
      }
    }
    function onCountsPunct(punct) {
      if (punct === "FinalMarker") {
        for (const w of table.keys(seen, hashing.ofRstring)) {
          leaveCounts({ word: w, count: table.get(seen, w) });
        }
      }
    }

    // Start code for Graph/output - nodeId = 6
    // Counts
    function leaveCounts(counts) {
      countsExits.collectCounts(counts);
    }

    function save() {
      return { seen };
    }
    function restore(saved) {
      ({ seen } = saved);
    }
    return { enterSingle, enterSinglePunct, save, restore };
  }

  // Start code for spl.utility::Custom - nodeId = 7
  // Common · Words.spl:32:5
  function onCommon(counts) {
    if (counts.count > 1) app.printLine(`${counts.word}: ${integer.text(counts.count)}`);
  }
}

await standalone.main(import.meta.url, application);
//# sourceMappingURL=Words.mjs.map
