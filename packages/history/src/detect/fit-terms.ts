import { CrossProducts } from './cross-products.js';
import type { NoiseModel } from './noise-model.js';
import { dot, mapNumbers, type Numbers } from './numbers.js';
import { LEAST_DEVIATION } from './scatter.js';

/** A rise from 0 at `from` to 1 at `to`. It is a step when they are neighbours. */
export interface Term {
  from: number;
  to: number;
  /** What it must add to twice the log likelihood to be kept. */
  price: number;
}

export interface FittedTerm extends Term {
  size: number;
  /** What it adds. This is about the square of its size in standard errors. */
  evidence: number;
}

export interface Fit {
  wander: NoiseModel;
  base: number;
  terms: FittedTerm[];
  /** Of the whitened residuals. */
  variance: number;
  /** Of the noise and the terms together. The lower is the better account of the series. */
  cost: number;
}

/** The rows and columns of the products: the values, the base level, the wander at the start, and then the terms. */
const [VALUES, BASE, START, FIRST_TERM] = [0, 1, 2, 3];

export function isStep({ from, to }: Term): boolean {
  return to === from + 1;
}

export function shapeOf({ from, to }: Term, row: number): number {
  return row <= from ? 0 : row >= to ? 1 : (row - from) / (to - from);
}

function shapeFor(term: Term, length: number): Numbers {
  const shape = new Float64Array(length).fill(1, term.to);
  for (let row = term.from + 1; row < term.to; row++) shape[row] = shapeOf(term, row);
  return shape;
}

export function withoutTerms(values: Numbers, base: number, terms: FittedTerm[]): Numbers {
  const slopes = new Float64Array(values.length);
  for (const { from, to, size } of terms) {
    for (let row = from + 1; row <= to; row++) slopes[row] = (slopes[row] ?? 0) + size / (to - from);
  }
  let level = base;
  return mapNumbers(values.length, (row) => {
    level += slopes[row] ?? 0;
    return (values[row] ?? 0) - level;
  });
}

/** Generalised least squares with all the terms, from which the weakest is taken until each is worth its price. */
export function fitTerms(values: Numbers, offered: Term[], wander: NoiseModel): Fit {
  const table = productsOf(values, offered, wander);
  const active = [...offered];
  const drop = (order: number): void => {
    table.remove(FIRST_TERM + order);
    active[order] = active.at(-1) as Term;
    active.pop();
  };
  table.sweep(BASE);
  table.sweep(START);
  for (let order = 0; order < active.length; ) {
    // A term that the others already span adds nothing, and would divide by zero.
    if (table.get(FIRST_TERM + order, FIRST_TERM + order) > 1e-7) table.sweep(FIRST_TERM + order++);
    else drop(order);
  }

  const freedom = Math.max(1, values.length - 2);
  const squares = (): number => Math.max(table.get(VALUES, VALUES), values.length * (LEAST_DEVIATION / 2) ** 2);
  const explainedBy = (order: number): number =>
    table.get(FIRST_TERM + order, VALUES) ** 2 / Math.abs(table.get(FIRST_TERM + order, FIRST_TERM + order));
  const evidenceOf = (order: number): number => freedom * Math.log1p(explainedBy(order) / squares());
  while (active.length > 0) {
    let weakest = 0;
    for (let order = 0, least = Infinity; order < active.length; order++) {
      const worth = explainedBy(order) / (active[order] as Term).price;
      if (worth >= least) continue;
      weakest = order;
      least = worth;
    }
    if (evidenceOf(weakest) >= (active[weakest] as Term).price) break;
    table.sweep(FIRST_TERM + weakest);
    drop(weakest);
  }

  const terms = active.map(({ from, to, price }, order) => {
    return { from, to, price, size: table.get(FIRST_TERM + order, VALUES), evidence: evidenceOf(order) };
  });
  const noiseCost = freedom * Math.log(squares()) + Math.log1p(wander.startVariance / (1 - wander.blur ** 2));
  const cost = terms.reduce((total, { price }) => total + price, noiseCost + wander.price);
  return { wander, base: table.get(BASE, VALUES), terms, variance: squares() / freedom, cost };
}

/** The products of all whitened columns. Those of steps have a closed form, so steps need no columns of their own. */
function productsOf(values: Numbers, terms: Term[], wander: NoiseModel): CrossProducts {
  const { length } = values;
  const table = new CrossProducts(FIRST_TERM + terms.length);
  const steps = [{ index: BASE, at: 0 }];
  const columns = [{ index: VALUES, whitened: wander.whiten(values) }];
  for (const [order, term] of terms.entries()) {
    const index = FIRST_TERM + order;
    if (isStep(term)) steps.push({ index, at: term.to });
    else columns.push({ index, whitened: wander.whiten(shapeFor(term, length)) });
  }

  table.set(START, START, 1 / (1 - wander.blur ** 2) + 1 / Math.max(wander.startVariance, 1e-12));
  for (const { index, at } of steps) {
    table.set(index, START, wander.startOverlap(at, length));
    for (const other of steps)
      if (other.index <= index) table.set(index, other.index, wander.stepOverlap(at, other.at, length));
  }
  for (const { index, whitened } of columns) {
    const products = wander.stepProducts(whitened);
    table.set(index, START, products[length] ?? 0);
    for (const step of steps) table.set(index, step.index, products[step.at] ?? 0);
    for (const other of columns) if (other.index <= index) table.set(index, other.index, dot(whitened, other.whitened));
  }
  return table;
}
