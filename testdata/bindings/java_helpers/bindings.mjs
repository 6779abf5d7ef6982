export const Main$Shifted = (n) => String(n + 2n ** 60n);
