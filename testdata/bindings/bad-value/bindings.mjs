export const acme_Feed = (operator) => ({
  run() {
    operator.submit({ level: 255 });
    operator.submit({ level: 256 });
  },
});
