import { expect, test } from 'vitest';
import { discover } from './discovery.js';

async function suiteOf(files) {
  let reads = 0;
  const read = async (path) => {
    reads++;
    return files[path];
  };
  const [found] = await discover({ paths: Object.keys(files), read });
  return { paths: found?.suite.benchmarks[0].python ?? [], shared: found?.suite.files, reads };
}

const PLAIN = 'def test_a(benchmark):\n    pass\n';
const MARKED = '@pytest.mark.benchmark\ndef test_a():\n    pass\n';

test.each([
  [PLAIN, true],
  [
    'class TestA:\n    async def test_a(\n        self,\n        n: tuple[int, ...] = (1, 2),\n        benchmark: Any,\n    ):',
    true,
  ],
  ['def test_a(codspeed_benchmark):\r\n  pass', true],
  ['@pytest.fixture\ndef timed(benchmark):\n  pass\ndef test_a(timed, n):\n  pass', true],
  ['def test_a(sample_benchmark):\n  pass', false],
  [`@pytest.fixture(scope="module")\ndef benchmark():\n    pass\n${PLAIN}`, false],
  [MARKED, true],
  ['def test_benchmark(name):\n    run(name, benchmark)', false],
  ['def test_a(run=benchmark):\n    pass', false],
  ['def helper(benchmark):\n    pass', false],
  [`TEXT = """\n${PLAIN}"""`, false],
  [`# ${MARKED}`, false],
  [`@pytest.mark.parametrize("benchmark", SUITES)\n${PLAIN}`, false],
])('%j holds a benchmark: %s', async (source, isFound) => {
  expect((await suiteOf({ 'tests/test_a.py': source })).paths).toHaveLength(Number(isFound));
});

test("a mark that is the repository's own is no benchmark, but CodSpeed's is", async () => {
  const ini = { 'test_a.py': MARKED, 'pytest.ini': '[pytest]\nmarkers =\n    benchmark: slow ones' };
  expect((await suiteOf(ini)).paths).toEqual([]);
  expect((await suiteOf({ ...ini, 'requirements/test.txt': 'pytest-codspeed' })).paths).toEqual(['test_a.py']);
});

test('helpers beside the benchmarks are shared, and the code under test is not', async () => {
  const { paths, shared } = await suiteOf({
    'lib/__init__.py': '',
    'lib/core.py': '',
    'tests/data/__init__.py': 'from ..deep import x',
    'tests/deep.py': '',
    'tests/unused.py': '',
    'tests/bench/__init__.py': '',
    'tests/bench/input.json': '',
    'tests/bench/micro[1].py': `import lib.core\nfrom tests import data\n${PLAIN}`,
  });
  expect([paths, shared]).toEqual([
    ['tests/bench/micro[[]1?.py'],
    [
      'tests/bench/__init__.py',
      'tests/data/__init__.py',
      'tests/deep.py',
      expect.stringMatching(/^tests.bench.\*\*.*json/),
    ],
  ]);
  expect((await suiteOf({ 'bench/fib.py': '', 'bench/test_fib.py': `import fib\n${PLAIN}` })).shared).toBeUndefined();
});

test('likely files are read first, among very many, and hostile text takes no time', async () => {
  const many = Object.fromEntries(Array.from({ length: 5000 }, (_, n) => [`tests/test_${n}.py`, '']));
  const hostile = `benchmark\n${`def test(${'(a)'.repeat(500)}\n`.repeat(300)}${' '.repeat(100_000)}`;
  const { paths, reads } = await suiteOf({ ...many, 'test_speed.py': hostile, 'z/test_perf.py': PLAIN });
  expect(paths).toEqual(['z/test_perf.py']);
  expect(reads).toBeLessThan(100);
}, 5000);
