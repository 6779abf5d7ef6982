let submittedLate = false;

export const acme_Late = (operator) => ({
  onTuple() {},
  finish() {
    setTimeout(() => {
      operator.submit({ n: 1 });
      submittedLate = true;
    });
  },
});

export const acme_Endless = (operator) => ({
  async run() {
    for (;;) {
      if (submittedLate) return;
      await operator.submit({});
    }
  },
});
