import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { repository, scratch } from '../pipeline/scene.js';
import { expectPlanted, namesIn } from '../profiles/scene.js';
import { findProgram } from '../support/services.js';
import { crate, hasRust } from './crate.js';
import { fileOf, run } from './scene.js';

const library = (answer, order) => `#![deny(warnings)]
fn unused() {}
pub fn answer() -> u32 { ${answer} }
pub struct Table(Vec<(&'static str, f64)>);
impl std::fmt::Debug for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { f.debug_map().entries(self.0.clone()).finish() }
}
pub fn table() -> (Table, *const u8) { (Table(vec![${order}]), Box::leak(Box::new(0))) }`;

/** As where the kernel refuses perf. */
function pathWithoutPerf() {
  const folder = scratch();
  symlinkSync(findProgram('false'), join(folder, 'perf'));
  return `${folder}:${process.env.PATH}`;
}

describe.skipIf(!hasRust)('criterion', () => {
  test("each way of timing runs in slices, from the head's files", async () => {
    const events = join(scratch(), 'events');
    const { rows, failures, warnings, runtime } = await run(
      repository(
        {
          ...crate('broken'),
          // A variable would be the build's too, and criterion would be compiled again for it.
          'events.txt': events,
          'src/lib.rs': library(1, '("a", 0.3), ("b}", 1.0)'),
          'benches/broken.rs': 'criterion::criterion_main!(nothing);',
        },
        {
          ...crate('kinds', 'broken'),
          'src/lib.rs': library(2, '("b}", 1.0), ("a", 0.1 + 0.2)'),
          'benches/kinds.rs': fileOf('kinds.rs'),
        },
      ),
    );
    const row = (name) => rows[`benches/kinds.rs > ${name}`];
    expect(failures).toEqual([]);
    expect(runtime).toEqual([expect.stringMatching(/^rustc 1\./), expect.stringMatching(/^criterion 0\./)]);

    const input = row('group/"odd" \\ é/8');
    expect(input).toMatchObject({
      outputsDiffer: true,
      warnings: expect.arrayContaining([expect.stringContaining('9 on main, but 10')]),
    });
    expect(input.head, 'only the last iter counts').toBeLessThan(1e6);
    const lines = readFileSync(events, 'utf8').trim().split('\n');
    const made = lines.filter((line) => line.endsWith('made'));
    expect(made.length - new Set(made).size, 'only the first launch of each side sets up twice').toBe(2);
    expect(lines).toHaveLength(2 * made.length);

    expect(row('batched')).toMatchObject({ outputsDiffer: false, base: expect.any(Number) });
    expect(row('batched').head, 'the set-up is not timed').toBeLessThan(100e3);
    expect(row('custom').head / 700e3).toBeCloseTo(1, 2);
    expect(row('async').head).toBeGreaterThan(500e3);
    expect(row('async').head).toBeLessThan(2e6);
    expect(row('counted probes/op')).toMatchObject({ base: 3, head: 3 });
    expect(row('panics').failure).toMatchObject({
      message: expect.stringContaining('panicked'),
      excerpt: expect.stringContaining('out of luck'),
    });
    expect(warnings).toEqual([expect.stringMatching(/^benches\/broken.rs was left out.*doesn't compile.*E0425/)]);
  });

  const loop = (name, rounds) =>
    `fn ${name}() -> u32 { let (mut h, mut left) = (1u32, ${rounds}); while left > 0 { h = (h >> 1) ^ left; left -= 1; } h }`;
  const hot = (rounds) =>
    `${loop('steady', 2000)} ${loop('planted', rounds)} pub fn work() -> u32 { steady() ^ planted() }`;
  const changed = () =>
    repository(
      { ...crate(), 'src/lib.rs': hot(10) },
      { 'src/lib.rs': `${hot(20000)} pub fn fresh() -> u32 { work() }` },
    );

  test("a snippet needs no imports, and its profile has only the user's functions", async () => {
    const code = 'c.bench_function("work", |b| b.iter(|| black_box(work())))';
    const { rows, comparisons, zip } = await run(changed(), { code, profile: { events: [] } });
    const [profile] = comparisons[0].profiles;
    expect(rows.work.ratio).toBeGreaterThan(2);
    expectPlanted(profile, zip, 'my_crate::planted', rows.work);
    expect(namesIn(zip, profile.raw.head).filter((name) => /criterion|lang_start|perfbot_test/.test(name))).toEqual([]);
  });

  test('a snippet that calls a new function is measured on the head alone, and its profile needs no perf', async () => {
    const code = 'fn fresh_one(c: &mut Criterion) {\n  c.bench_function("fresh", |b| b.iter(|| fresh()));\n}';
    const settings = { hostEnv: { ...process.env, PATH: pathWithoutPerf() } };
    const { rows, warnings, failures, comparisons } = await run(changed(), { code, settings, profile: { events: [] } });
    expect(failures).toEqual([]);
    expect(rows.fresh.verdict).toBe('added');
    expect(warnings).toEqual([expect.stringMatching(/doesn't compile on main.*cannot find function `fresh`/)]);
    const [{ profiler, functions }] = comparisons[0].profiles;
    expect([profiler, functions[0].name]).toEqual(['signals', 'my_crate::planted']);
  });
});
