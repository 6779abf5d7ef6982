const LANES = { error: 0, warn: 1, info: 1, fatal: 2, debug: -1 };

export const ops$logs$LogRouting$Events = () => [
  { level: "info", msg: "cache warmed", ms: 12 },
  { level: "error", msg: 'disk "data" full', ms: 3 },
  { level: "debug", msg: "tick", ms: 0 },
  { level: "warn", msg: "café closed", ms: 480 },
  "heartbeat",
  { level: "info", msg: "slow query", ms: new Number(1500) },
  { level: "fatal", msg: "out of memory", ms: null },
];
export const ops$logs$LogRouting$IsLog = (event) => "level" in event;
export const ops$logs$LogRouting$ByLevel = (event) => LANES[event.level];
export const ops$logs$LogRouting$map_lambda = (event) => `PAGE ${event.msg}`;
export const ops$logs$LogRouting$filter_lambda = (event) => event.ms > 100;
