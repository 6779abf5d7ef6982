export function* text$WordCount$lines() {
  yield "The ferry leaves at noon, and the tide turns at one.";
  yield null;
  yield "# timetable ends here";
  yield "When the tide turns the ferry waits.";
}

export function text$WordCount$words(line) {
  return line.startsWith("#") ? null : line.toLowerCase().match(/[a-z]+/g);
}

export function text$WordCount$filter_lambda(word) {
  return word.length >= 3;
}

export function text$WordCount$RunningCount(word, { state }) {
  state.seen ??= new Map();
  state.seen.set(word, (state.seen.get(word) ?? 0) + 1);
  return Object.freeze([word, state.seen.get(word)]);
}

export function text$WordCount$map_lambda([word, n]) {
  return n > 1 ? { word, n } : null;
}
