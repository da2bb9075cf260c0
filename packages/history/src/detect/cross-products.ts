import type { Numbers } from './numbers.js';

/** The symmetric table of products that least squares is solved in. Only its lower half is kept. */
export class CrossProducts {
  private readonly cells: Numbers;
  private readonly column: Numbers;

  constructor(private size: number) {
    this.cells = new Float64Array((size * (size + 1)) / 2);
    this.column = new Float64Array(size);
  }

  get(one: number, other: number): number {
    return this.cells[placeOf(one, other)] ?? 0;
  }

  set(one: number, other: number, product: number): void {
    this.cells[placeOf(one, other)] = product;
  }

  /** The sweep operator takes a column into the regression. Once more takes it out again, but for its own signs. */
  sweep(index: number): void {
    const { cells, column, size } = this;
    for (let row = 0; row < size; row++) column[row] = this.get(row, index);
    const pivot = column[index] ?? 1;
    for (let row = 0, place = 0; row < size; row++) {
      const factor = (column[row] ?? 0) / pivot;
      for (let other = 0; other <= row; other++, place++) {
        cells[place] = (cells[place] as number) - factor * (column[other] as number);
      }
    }
    for (let row = 0; row < size; row++) this.set(row, index, (column[row] ?? 0) / pivot);
    this.set(index, index, -1 / pivot);
  }

  /** The last column takes its place. */
  remove(index: number): void {
    const last = --this.size;
    for (let row = 0; row < last; row++) this.set(row, index, this.get(row === index ? last : row, last));
  }
}

function placeOf(one: number, other: number): number {
  return one > other ? ((one * (one + 1)) >> 1) + other : ((other * (other + 1)) >> 1) + one;
}
