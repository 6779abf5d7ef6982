// market::Trades, converted from Trades.spl by spl2js.
import * as int64 from "./runtime/values/int64.mjs";
import * as integer from "./runtime/values/integer.mjs";
import * as scanning from "./runtime/values/scanning.mjs";
import * as standalone from "./runtime/app/standalone.mjs";

export const application = {
  name: "market::Trades",
  submissions: [{ composite: "market::Trades", name: "lotSize", required: false }],
  create: createTrades,
};

function createTrades(app) {
  const lotSize = scanning.toInt32(app.submission("market::Trades", "lotSize") ?? "50");

  // Start code for spl.utility::Beacon - nodeId = 1
  // Beacon_2 · Trades.spl:9:5 · from Trades.java:21 in market.Trades.main (source) · out 0: market.Trade
  // named Börse · shown as Source
  let bRseIteration = 0;
  function* runBRse() {
    while (bRseIteration < 6 && !app.stopping) {
      onKeyed({
        ticker: int64.remainder(bRseIteration, 2) === 0 ? "IBM" : "MLGC",
        shares: Math.imul(100, int64.toInt32(bRseIteration)),
      });
      bRseIteration++;
      if (app.turnIsOver()) yield;
    }
  }
  app.spawn(runBRse);

  // Start code for spl.relational::Functor - nodeId = 2
  // Keyed · Trades.spl:15:5
  // hidden
  function onKeyed(beacon_2) {
    onLarge({
      ticker: beacon_2.ticker,
      shares: beacon_2.shares,
      lots: integer.divide(beacon_2.shares, lotSize),
    });
  }

  // Start code for spl.relational::Filter - nodeId = 3
  // Large · Trades.spl:22:5 · from Trades.java:24 in main (filter) · from Report.java:9 · out 0: market.Trade
  // shown as Filter · in group Large trades (Report, __spl_lg_0)
  function onLarge(keyed) {
    if (keyed.lots >= 6) onPrint(keyed);
  }

  // Start code for spl.adapter::FileSink - nodeId = 4
  // print · Trades.spl:28:5 · from Trades.java:25 (print)
  // shown as Print · in group Large trades (Report, __spl_lg_0)
  const printFile = app.openOutput("/dev/stdout");
  function onPrint(keyed) {
    printFile.write("{ticker=");
    printFile.quoted(keyed.ticker);
    printFile.write(",shares=");
    printFile.integer(keyed.shares);
    printFile.write(",lots=");
    printFile.integer(keyed.lots);
    printFile.char("}");
    printFile.char("\n");
  }
}

await standalone.main(import.meta.url, application);
//# sourceMappingURL=Trades.mjs.map
