export const acme_Timed = (operator) => ({
  run: () => new Promise(() => setTimeout(() => [1, "two", 3].forEach((n) => operator.submit({ n })))),
  close: () => console.log("closed"),
});
