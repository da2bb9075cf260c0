// Seeded series with known changes, for the detector's tests and for its measured figures.

export function seeded(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), 1 | state);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), 61 | bits);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

const normal = (random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.sin(2 * Math.PI * random());
const between = (random, low, high) => low + (high - low) * random();

function wandering(random, memory, push, scatter) {
  let level = memory < 1 ? (push * normal(random)) / Math.sqrt(1 - memory ** 2) : 0;
  return () => {
    level = memory * level + push * normal(random);
    return level + scatter * normal(random);
  };
}

/** Each draws its own strength, and gives the noise of a row on the log scale. */
export const NOISES = {
  'plain, 0.3% to 1.5%': (random) => wandering(random, 0, between(random, 0.003, 0.015), 0),
  'loud, 2% to 4%': (random) => wandering(random, 0, between(random, 0.02, 0.04), 0),
  'spikes in 2% to 15% of rows': (random) => {
    const share = between(random, 0.02, 0.15);
    return () => 0.012 * normal(random) + (random() < share ? between(random, 0.08, 1) : 0);
  },
  'bursts of 2 to 4 spikes': (random) => {
    let [left, height] = [0, 0];
    return () => {
      left--;
      if (left < -2 && random() < 0.02) [left, height] = [2 + Math.floor(3 * random()), between(random, 0.1, 0.5)];
      return 0.01 * normal(random) + (left > 0 ? height : 0);
    };
  },
  'heavy tails': (random) => () => (0.01 * normal(random)) / Math.sqrt(-Math.log((1 - random()) * (1 - random())) / 2),
  skewed: (random) => () => -0.02 * Math.log(1 - random()),
  'two humps, 3% to 20% apart': (random) => {
    const [gap, share] = [between(random, 0.03, 0.2), between(random, 0.1, 0.5)];
    return () => 0.008 * normal(random) + (random() < share ? gap : 0);
  },
  'two humps that last some rows': (random) => {
    const gap = between(random, 0.04, 0.15);
    let isHigh = false;
    return () => {
      if (random() < (isHigh ? 0.25 : 0.12)) isHigh = !isHigh;
      return 0.007 * normal(random) + (isHigh ? gap : 0);
    };
  },
  'quick wander': (random) => wandering(random, between(random, 0.4, 0.85), 0.01, 0),
  'slow wander': (random) => wandering(random, between(random, 0.9, 0.99), 0.003, between(random, 0.002, 0.01)),
  'random walk': (random) => wandering(random, 1, 0.003, 0.005),
  'a slow swing of 1% to 2.5%': (random) => {
    const [height, period, phase] = [between(random, 0.01, 0.025), between(random, 20, 200), 7 * random()];
    return (row) => 0.008 * normal(random) + height * Math.sin(phase + (2 * Math.PI * row) / period);
  },
  'noise that triples': (random) => {
    const from = between(random, 40, 160);
    return (row) => (row < from ? 0.01 : 0.03) * normal(random);
  },
  'a coarse clock': (random) => {
    const [tick, offset] = [between(random, 0.01, 0.03), random()];
    return () => tick * Math.round(offset + (0.007 * normal(random)) / tick);
  },
};

export function simulate(random, noise, length, levelAt = () => 0) {
  const noiseAt = noise(random);
  return Array.from({ length }, (_, row) => 1000 * Math.exp(levelAt(row) + noiseAt(row)));
}

/** Up to three steps of 5% to 40%, either way, at least 12 rows apart. */
export function withSteps(random, noise, length) {
  const steps = [];
  for (const count = 1 + Math.floor(3 * random()); steps.length < count; ) {
    const index = Math.floor(between(random, 8, length - 8));
    const size = (random() < 0.5 ? 1 : -1) * Math.log1p(0.05 * 8 ** random());
    if (steps.every((step) => Math.abs(step.index - index) >= 12)) steps.push({ index, size });
  }
  const levelAt = (row) => steps.reduce((level, { index, size }) => level + (row >= index ? size : 0), 0);
  return { steps, values: simulate(random, noise, length, levelAt) };
}

/** Ten to twenty steps of 1%, three to eight rows apart. */
export function withCreep(random, noise, length) {
  const [count, apart] = [Math.floor(between(random, 10, 21)), Math.floor(between(random, 3, 9))];
  const from = Math.floor(between(random, 15, length - count * apart));
  const levelAt = (row) => 0.01 * Math.max(0, Math.min(count, Math.ceil((row - from) / apart)));
  return { size: 0.01 * count, values: simulate(random, noise, length, levelAt) };
}

/** Shares, of `count` series of 200 rows for each. */
export function score(detect, noise, count, seed) {
  const random = seeded(seed);
  const totals = { alarms: 0, planted: 0, found: 0, reported: 0, creeps: 0, fresh: 0 };
  for (let series = 0; series < count; series++) {
    totals.alarms += Number(detect(simulate(random, noise, 200)).length > 0);

    const { steps, values } = withSteps(random, noise, 200);
    const changes = detect(values);
    totals.planted += steps.length;
    totals.reported += changes.length;
    totals.found += steps.filter((step) => changes.some(({ index }) => Math.abs(index - step.index) <= 2)).length;

    const creep = withCreep(random, noise, 200);
    const rise = detect(creep.values).reduce((total, { ratio }) => total + Math.log(ratio), 0);
    totals.creeps += Number(rise > creep.size / 2);

    const fresh = detect(simulate(random, noise, 200, (row) => (row >= 196 ? Math.log(1.15) : 0)));
    totals.fresh += Number(fresh.some(({ index }) => Math.abs(index - 196) <= 2));
  }
  return {
    falseAlarms: totals.alarms / count,
    recall: totals.found / totals.planted,
    precision: totals.found / totals.reported,
    creeps: totals.creeps / count,
    fresh: totals.fresh / count,
  };
}
