// Bindings: JavaScript for the operators and functions that spl2js could not convert.
// Fill a function in, and then write `export` before it. An application refuses to start while one
// that it needs is not exported. One file can serve many applications.
//
// Values are ordinary: strings, numbers, BigInt for 64-bit integers, objects, Array, Set and Map.
//
// The function of an operator is called once for each instance, may be async, and keeps its state in
// its own variables. It returns an object with these methods, of which all may be async:
//   run()                  a source's whole work; its outputs end when this does
//   onTuple(tuple, port)   for each input tuple
//   onPunct(marker, port)  for "WindowMarker" and "FinalMarker"; window markers are not forwarded unless you do
//   finish()               once all inputs have ended; it may still submit
//   close()                at the end, for any reason
// and with `functions`, which holds those that output clauses call. They run inside submit.

/**
 * @template Params, Tuple
 * @typedef {object} Operator
 * @property {string} name The instance's name.
 * @property {Params} params One that reads input tuples is a function, which gives its value for the latest.
 * @property {(tuple: Partial<Tuple>, port?: number) => Promise<void> | undefined} submit In a loop, await it. An attribute
 *   left out comes from the latest input tuple, or else has its default. The output clause sets those that it assigns.
 * @property {(port?: number) => Promise<void> | undefined} punctuate Sends a window marker.
 * @property {{ name: string, attributes: Record<string, string>, window?: any }[]} inputs
 * @property {{ name: string, attributes: Record<string, string> }[]} outputs
 * @property {number} channel In a parallel region, from 0; otherwise -1.
 * @property {number} channels
 * @property {AbortSignal} signal Aborted when the application ends.
 * @property {() => void} shutdown Stops the application.
 */
