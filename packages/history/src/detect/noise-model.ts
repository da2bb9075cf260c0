import { mapNumbers, type Numbers } from './numbers.js';

/**
 * A kind of noise, as an ARMA(1, 1) process: a level that wanders and keeps `memory` of its last place, seen through
 * scatter that is the larger the nearer `blur` is to `memory`.
 */
export class NoiseModel {
  /** What is left, after a while, of a step of 1 in a whitened series. */
  private readonly lasting: number;
  private readonly powers: Numbers;

  constructor(
    readonly memory: number,
    readonly blur: number,
  ) {
    this.lasting = (1 - memory) / (1 - blur);
    this.powers = mapNumbers(200, (power) => blur ** power);
  }

  /** As for a term: plain noise is the simpler account, and wins unless this one is clearly better. */
  get price(): number {
    return this.memory > 0 ? 5 : 0;
  }

  /** How far the wander may be from its centre at the first row, as a variance. */
  get startVariance(): number {
    return (this.memory - this.blur) ** 2 / (1 - this.memory ** 2);
  }

  fading(rows: number): number {
    return rows < this.powers.length ? (this.powers[rows] ?? 0) : 0;
  }

  /** What each row adds to what the rows before it foretold. For this kind of noise, these are independent. */
  whiten(values: Numbers): Numbers {
    const { memory, blur } = this;
    const surprises = new Float64Array(values.length);
    for (let row = 0, foretold = 0; row < values.length; row++) {
      const value = values[row] ?? 0;
      const surprise = value - foretold;
      surprises[row] = surprise;
      foretold = memory * value - blur * surprise;
    }
    return surprises;
  }

  /** The product of a whitened series with a whitened step at each row. The extra last entry is that with `fading`. */
  stepProducts(whitened: Numbers): Numbers {
    const { lasting, blur } = this;
    const products = new Float64Array(whitened.length + 1);
    let [plain, faded] = [0, 0];
    for (let row = whitened.length - 1; row >= 0; row--) {
      plain += whitened[row] ?? 0;
      faded = (whitened[row] ?? 0) + blur * faded;
      products[row] = lasting * plain + (1 - lasting) * faded;
    }
    products[whitened.length] = faded;
    return products;
  }

  /** The product of two whitened steps, in a series of this length. */
  stepOverlap(one: number, other: number, length: number): number {
    const { lasting, blur } = this;
    const rows = length - Math.max(one, other);
    const apart = this.fading(Math.abs(one - other));
    const left = this.fading(rows);
    const passing = 1 - lasting;
    return (
      lasting * lasting * rows +
      (lasting * passing * (1 + apart) * (1 - left)) / (1 - blur) +
      (passing * passing * apart * (1 - left * left)) / (1 - blur * blur)
    );
  }

  /** The product of a whitened step with `fading`. */
  startOverlap(step: number, length: number): number {
    const { lasting, blur } = this;
    const left = this.fading(length - step);
    const sum = (lasting * (1 - left)) / (1 - blur) + ((1 - lasting) * (1 - left * left)) / (1 - blur * blur);
    return this.fading(step) * sum;
  }
}

export const WHITE_NOISE = new NoiseModel(0, 0);
/** Under this kind only a sudden step stands out, and no part of a drift does. */
export const RANDOM_WALK = new NoiseModel(0.99, 0.6);

export const NOISE_MODELS = [
  WHITE_NOISE,
  new NoiseModel(0.35, 0),
  new NoiseModel(0.6, 0),
  new NoiseModel(0.8, 0),
  new NoiseModel(0.98, 0),
  new NoiseModel(0.8, 0.5),
  new NoiseModel(0.9, 0.75),
  new NoiseModel(0.97, 0.35),
  RANDOM_WALK,
  new NoiseModel(0.99, 0.85),
];
