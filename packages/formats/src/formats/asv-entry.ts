import type { Amount, Entry, Measure } from '../format.js';
import { measure } from '../units.js';

/** asv has null for a failure, and NaN for a skip. */
export function asvEntry(benchmark: string, values: string[], amount: Amount): Entry {
  const name = values.length > 0 ? `${benchmark}(${values.join(', ')})` : benchmark;
  if (amount === 'NaN') return { name, skip: 'Its set-up skips it.' };
  return amount === null ? { name, failure: 'It failed.' } : { name, measures: [measureOf(benchmark, amount)] };
}

/** Results have no units. asv itself goes by how the function's name begins. */
function measureOf(benchmark: string, amount: Amount): Measure {
  const own = benchmark.slice(benchmark.lastIndexOf('.') + 1);
  if (/^(?:time(?:raw)?_|Time(?:raw)?[A-Z_])/.test(own)) return measure('time', amount, 's');
  if (/^(?:peakmem_|PeakMem[A-Z_])/.test(own)) return measure('memory', amount, 'B', 'smaller');
  if (/^(?:mem_|Mem[A-Z_])/.test(own)) return measure('size', amount, 'B', 'smaller');
  return measure('value', amount, '');
}
