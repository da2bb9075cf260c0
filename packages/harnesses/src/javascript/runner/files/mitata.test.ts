import { expect, test } from 'vitest';
import { createListing } from './listing.js';
import { createMitata } from './mitata.js';

async function load(declare, options) {
  const [benchmarks, warnings] = [new Map(), new Set()];
  const { api, flush } = createMitata(
    createListing('', 'a.js', benchmarks, { warnings, skipped: new Set(), faults: new Set() }),
    async () => ({}),
  );
  await declare(api);
  flush(options);
  return { names: [...benchmarks.keys()], warnings: [...warnings], prepare: (name) => benchmarks.get(name)() };
}

const idle = () => {};

test('groups name their benchmarks, and plots don’t', async () => {
  const { names } = await load(async ({ bench, baseline, group, summary, barplot }) => {
    await group('outer', async () => {
      await null;
      summary(() => barplot(() => group({ name: 'inner' }, () => baseline('a', idle))));
      group(() => bench('b', idle).baseline().compact().highlight('red'));
    });
    bench(idle);
    bench(idle);
    bench(() => {});
    bench('old', idle).name(`${process.cwd()}/new`);
  });
  expect(names).toEqual(['outer > inner > a', 'outer > b', 'idle', 'idle [2]', 'anonymous', 'new']);
});

test('arguments go into names', async () => {
  const { names } = await load(({ bench }) => {
    bench('$n $k', idle)
      .range('n', 1, 10)
      .args({ k: ['p', '$&'] });
    bench('d $x', idle).dense_range('x', 1, 4, 2);
    bench('unnamed', idle).args([1, 2]);
  });
  expect(names.join()).toBe('1 p,8 p,10 p,1 $&,8 $&,10 $&,d 1,d 3,d 4,unnamed(x: 1),unnamed(x: 2)');
  await expect(load(({ bench }) => bench('endless', idle).range('n', 0, 8))).rejects.toThrow(
    '10000 benchmarks at most',
  );
});

test('a generator sets up, computes parameters and cleans up', async () => {
  const events = [];
  const { prepare } = await load(({ bench }) => {
    bench('g', async function* (state) {
      yield { 0: () => state.get('n'), 1: async () => 'b', concurrency: 2, bench: async (a, b) => events.push(a + b) };
      events.push('end');
    }).args('n', [7]);
    bench('manual', function* () {
      yield { manual: () => 1 };
    });
  });
  const { fn, input, teardown } = await prepare('g');
  await fn(await input());
  await teardown();
  expect(events).toEqual(['7b', '7b', 'end']);
  await expect(prepare('manual')).rejects.toThrow('times itself');
});

test('what is filtered out or has no effect is said', async () => {
  const declare = ({ bench }) => {
    bench('kept', idle).gc('inner');
    bench('dropped', idle);
  };
  expect(await load(declare, { filter: /kept/g })).toMatchObject({
    names: ['kept'],
    warnings: [expect.stringContaining("gc('inner')"), 'a.js skips dropped.'],
  });
});
