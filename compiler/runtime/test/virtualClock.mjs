// A Clock on which work takes no time. When nothing else is left to do, it jumps to the next timer.

/** The wall time at which it starts: 2001-09-09 01:46:40 UTC. */
export const EPOCH = 1_000_000_000;

export function createVirtualClock() {
  let now = 0;
  let timers = [];
  const fireNext = () => {
    const timer = timers.shift();
    if (!timer) return;
    now = Math.max(now, timer.time);
    timer.wake();
  };
  return {
    now: () => now,
    wall: () => EPOCH + now,
    after(seconds, wake) {
      const timer = { time: now + seconds, wake };
      timers = [...timers, timer].toSorted((a, b) => a.time - b.time);
      setImmediate(fireNext);
      return () => void (timers = timers.filter((other) => other !== timer));
    },
    turn: () => Promise.resolve(),
    pause: (seconds) => void (now += seconds),
  };
}
