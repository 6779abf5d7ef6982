import assert from "node:assert/strict";
import test from "node:test";
import { newState, Parser } from "../xml/xmlParse.mjs";

const RULES = [{ path: "/r/v", create: () => ({ k: "", text: "" }), attributes: { k: { path: "@k" }, text: { path: "text()" } } }];

/** Feeds chunks, each to a copy of the state, as after a checkpoint. */
function parse(chunks, options) {
  const parser = new Parser(RULES, options);
  const seen = [];
  let state = newState();
  for (const chunk of chunks) {
    state = structuredClone(state);
    state.input += chunk;
    for (let event; (event = parser.next(state)); ) seen.push(event.tuple ? `${event.tuple.k}|${event.tuple.text}` : Object.keys(event).at(-1));
  }
  return seen;
}

test("documents give the same tuples wherever they are cut, in each encoding", () => {
  const document = "<r><v k='a>&amp;'>é<![CDATA[</x>&]]><!-- </y> & --><i>no</i>&#x20ac;</v><?p </z> ?><v/></r>";
  const encoded = [
    Buffer.from(`\ufeff${document}\r\n`),
    Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${document}<!-- <r/> -->`, "latin1"),
    Buffer.from(`\ufeff${document}`, "utf16le"),
    Buffer.from(`\ufeff${document}`, "utf16le").swap16(),
  ];
  const bytes = Buffer.concat(encoded).toString("latin1");
  const expected = encoded.flatMap(() => ["a>&|\xc3\xa9</x>&\xe2\x82\xac", "|", "ended"]);
  for (const size of [1, 2, 7, bytes.length]) assert.deepEqual(parse(bytes.match(new RegExp(`[^]{1,${size}}`, "g"))), expected);
});

test("what follows a > in a value, a text or a comment is not taken for a tag", () => {
  const document = "<r><v k='a>/b'>c>/d>?e><!--> </x> & --></v><v>f</v></r>";
  for (const chunks of [[document], [...document]]) assert.deepEqual(parse(chunks), ["a>/b|c>/d>?e>", "|f", "ended"]);
});

test("a fault is an error, or costs one tuple if parsing is permissive", () => {
  for (const [fault, message] of [["<v>a & b</v>", /&amp;/], ["<v>1</w>", /<\/v> is expected/], ["<v>&no;</v>", /entity/], ["<v>\xff</v>", /utf-8/]]) {
    const chunks = [`<r>${fault}<v>ok</v></r>`];
    assert.throws(() => parse(chunks), message);
    assert.deepEqual(parse(chunks, { permissive: true }), ["fault", "discarded", "|ok", "ended"]);
  }
});
