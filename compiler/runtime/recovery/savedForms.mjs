// The objects that a checkpoint holds as one JSON value, by the kind of their rows.

/**
 * @typedef {object} SavedForm
 * @property {string} kind
 * @property {(object: any) => unknown} save Gives undefined for an object of another kind.
 * @property {(saved: any) => object} load
 */

/** @type {SavedForm[]} The first that takes an object counts. */
export const savedForms = [
  { kind: "Date", save: (object) => (object instanceof Date ? String(object.getTime()) : undefined), load: (time) => new Date(Number(time)) },
  { kind: "Number", save: (object) => (object instanceof Number ? (Object.is(object.valueOf(), -0) ? "-0" : String(object)) : undefined), load: (text) => Object(Number(text)) },
];
