export const Main$Counted = (n) => n * 3;
export const Main$Joined = (value, window) => `${value} with ${window}`;
export const Main$Joined$$key = (value) => [value % 2];
export const Main$Joined$$joinKey = (value) => [(value + 1) % 2];
export const Main$Latest = (value, last) => `${value} after ${last}`;
export const Main$Polled = () => "tick";
export const Main$Sized = (window) => window.length;
export const Main$Rows = (size) => ({ size });
