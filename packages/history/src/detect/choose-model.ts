import { bestRamp } from './best-ramp.js';
import { type Fit, type FittedTerm, fitTerms, isStep, type Term, withoutTerms } from './fit-terms.js';
import { NOISE_MODELS, RANDOM_WALK, WHITE_NOISE } from './noise-model.js';
import { dot, mapNumbers, type Numbers, runningSums } from './numbers.js';

const MAX_RAMPS = 3;
/** A smaller one passes for wander. */
const LEAST_RAMP = 0.02;
const MAX_SHIFT = 20;

/**
 * The best account of a cleaned series, as steps, ramps and a kind of noise. They compete, so wander is not taken for
 * steps, nor steps for wander. The values are centred on zero, and `deviations` has the scatter at each.
 */
export function chooseModel(values: Numbers, candidates: number[], deviations: Numbers, minRows: number): Fit {
  const { length } = values;
  const usualVariance = dot(deviations, deviations) / length;
  const stepAt = (to: number): Term => {
    // Where the series is louder than usual, chance makes larger steps.
    const near = deviations.subarray(Math.max(0, to - 8), to + 8);
    const loudness = dot(near, near) / near.length / usualVariance;
    return { from: to - 1, to, price: (2 * Math.log(length) + 7) * Math.max(0.5, loudness) };
  };
  const stepsAt = (rows: number[]): Term[] =>
    [...new Set(rows)].filter((row) => row >= minRows && row <= length - minRows).map(stepAt);
  const bestFit = (terms: Term[]): Fit =>
    (terms.length === 0 ? [WHITE_NOISE] : NOISE_MODELS)
      .map((wander) => fitTerms(values, terms, wander))
      .reduce((best, other) => (other.cost < best.cost ? other : best));

  const withStepsPlaced = (rough: Fit): Fit => {
    const { wander, base, terms } = rough;
    if (!terms.some(isStep)) return rough;
    const products = wander.stepProducts(wander.whiten(withoutTerms(values, base, terms)));
    const placed = terms.filter(isStep).map((step) => placeStep(step, rough, products, minRows));
    return fitTerms(values, [...stepsAt(placed), ...terms.filter((term) => !isStep(term))], wander);
  };

  let best = withStepsPlaced(bestFit(stepsAt(candidates)));

  let ramps: Term[] = [];
  while (ramps.length < MAX_RAMPS && (best.wander !== WHITE_NOISE || best.terms.length > 0)) {
    const sudden = fitTerms(values, [...best.terms.filter(isStep), ...ramps], RANDOM_WALK);
    const { from, to, size } = bestRamp(withoutTerms(values, 0, sudden.terms));
    if (Math.abs(size) < LEAST_RAMP) break;
    const rivalsWander = best.wander.memory >= 0.8 && to - from >= 20;
    const offered = [...ramps, { from, to, price: rampPrice(rivalsWander ? size : 0, length) }];
    const rival = bestFit([...best.terms.filter(isStep), ...offered]);
    if (rival.cost >= best.cost || rival.terms.filter((term) => !isStep(term)).length < offered.length) break;
    [best, ramps] = [rival, offered];
  }
  return ramps.length > 0 ? withStepsPlaced(withRampsPlaced(values, best)) : best;
}

/** A ramp was first looked for among steps that it has since replaced. */
function withRampsPlaced(values: Numbers, rough: Fit): Fit {
  const terms = rough.terms.map((term) => {
    if (isStep(term)) return term;
    const others = rough.terms.filter((other) => other !== term);
    return { ...term, ...bestRamp(withoutTerms(values, 0, others)) };
  });
  const placed = fitTerms(values, terms, rough.wander);
  return placed.cost < rough.cost ? placed : rough;
}

/** Machines wander by a few percent, and seldom by 15%, so the larger a drift is, the less evidence it needs. */
function rampPrice(size: number, length: number): number {
  const doubt = Math.min(1, Math.max(0, (0.15 - Math.abs(size)) / 0.1));
  return (2 + 2 * doubt) * Math.log(length) + 2 + 8 * doubt;
}

/** The median of where the step may be, which errs less than the single likeliest row does. */
function placeStep(step: FittedTerm, { wander, terms, variance }: Fit, products: Numbers, margin: number): number {
  const { to, size } = step;
  const length = products.length - 1;
  const halfways = terms.filter((term) => term !== step && isStep(term)).map((term) => (term.to + to) / 2);
  const first = Math.ceil(Math.max(margin, to - MAX_SHIFT, ...halfways.filter((row) => row < to)));
  const last = Math.floor(Math.min(length - margin, to + MAX_SHIFT, ...halfways.filter((row) => row > to)));
  const overlap = (one: number, other: number): number => wander.stepOverlap(one, other, length);
  const losses = mapNumbers(last - first + 1, (offset) => {
    const row = first + offset;
    const distance = overlap(to, to) + overlap(row, row) - 2 * overlap(to, row);
    return (2 * size * ((products[to] ?? 0) - (products[row] ?? 0)) + size * size * distance) / (2 * variance);
  });
  const least = Math.min(...losses);
  const odds = runningSums(losses.map((loss) => Math.exp(least - loss)));
  return first - 1 + odds.findIndex((sum) => sum >= (odds.at(-1) ?? 0) / 2);
}
