// Words, converted from Words.spl by spl2js.
import * as fileReading from "./runtime/fileReading.mjs";
import * as hashing from "./runtime/hashing.mjs";
import * as linesRuntime from "./runtime/lines.mjs";
import * as rstring from "./runtime/rstring.mjs";
import * as scanning from "./runtime/scanning.mjs";
import * as standalone from "./runtime/standalone.mjs";
import * as table from "./runtime/table.mjs";

export const application = {
  name: "Words",
  submissions: [{ composite: "Words", name: "channels", required: false }],
  dataDirectories: ["./toolkit-files/data"],
  create: createWords,
};

function createWords(app) {
  const channels = scanning.parse(app.submission("Words", "channels") ?? "2", readInt32, "int32");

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
      for (let record; !app.stopping && (record = linesInput.next(parseLines)); ) {
        onSingle2(record);
      }
    }
    linesFile.close();
    if (app.stopping) return;
    onSinglePunct2("WindowMarker");
    onSinglePunct2("FinalMarker");
  }
  app.spawn(readLines);

  // Start code for spl.utility::Custom - nodeId = 2
  // Single · Words.spl:23:5
  function onSingle2(lines) {
    for (const w of rstring.tokenize(rstring.lower(lines.line), " ,.", false)) {
      onCounts({ word: w });
    }
  }
  function onSinglePunct2(punct) {
    if (punct === "FinalMarker") onCountsPunct("FinalMarker");
  }

  // Start code for spl::Parallel - nodeId = 3
  // Counts · Words.spl:30:5
  const countsChannels = app.parallel("Counts", channels, countsChannel);
  let countsOpenChannels = channels;
  function onCounts(single) {
    countsChannels[hashing.bucket(hashing.ofRstring(single.word), countsChannels.length)].onSingle(single);
  }
  function onCountsPunct(punct) {
    if (punct === "WindowMarker") {
      for (const each of countsChannels) each.onSinglePunct("WindowMarker");
    } else {
      for (const each of countsChannels) each.onSinglePunct("FinalMarker");
    }
  }
  function countsChannel(channel) {
    // Start code for Graph/input - nodeId = 4
    // Single
    function onSingle(single) {
      onCounts2(single);
    }
    function onSinglePunct(punct) {
      onCountsPunct2(punct);
    }

    // Start code for spl.utility::Custom - nodeId = 5
    // Counts.Counts · Words.spl:4:5
    const seen = new Map();
    function onCounts2(single) {
      if (seen.has(single.word)) {
        seen.set(single.word, (table.get(seen, single.word) + 1) | 0);
      } else {
        seen.set(single.word, 1);
      }
    }
    function onCountsPunct2(punct) {
      if (punct === "FinalMarker") {
        for (const w of table.keys(seen, hashing.ofRstring)) {
          onCounts3({ word: w, count: table.get(seen, w) });
        }
      }
      if (punct === "FinalMarker") onCountsPunct3("FinalMarker");
    }

    // Start code for Graph/output - nodeId = 6
    // Counts
    function onCounts3(counts) {
      onCommon(counts);
    }
    function onCountsPunct3(punct) {
      if (punct === "WindowMarker") {
      } else {
        if (--countsOpenChannels === 0) {
        }
      }
    }

    return { onSingle, onSinglePunct };
  }

  // Start code for spl.utility::Custom - nodeId = 7
  // Common · Words.spl:32:5
  function onCommon(counts) {
    if (counts.count > 1) app.printLine(`${counts.word}: ${counts.count}`);
  }
}

function readInt32(input) {
  return input.int32();
}

await standalone.main(import.meta.url, application);
//# sourceMappingURL=Words.mjs.map
