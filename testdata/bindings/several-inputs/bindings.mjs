export const acme_Merge = (operator) => ({
  onTuple(_, port) {
    console.log("port", port);
    operator.submit({});
  },
});
