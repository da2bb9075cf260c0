import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { timerSampler } from '../../packages/harnesses/src/python/sampler.js';
import { hasPytest, NEW_HOME, OLD_PYTHON, openFile } from './scene.js';

const NEW_PYTHON = `${NEW_HOME}/bin/python`;
const MS = 1e6;

const FEATURES = `import gc, os, sys, time
import pytest
from pytest_codspeed import BenchmarkFixture

def note(word):
    with open("notes", "a") as file: file.write(word + " ")

@pytest.fixture(scope="module")
def wide():
    note("wide")
    yield 1
    note("wide-end")

@pytest.fixture
def narrow(wide):
    time.sleep(0.05)
    note("narrow")
    yield []
    note("narrow-end")

@pytest.fixture(params=["a", pytest.param("b", id="second")])
def letter(request): return request.param

def test_plain(benchmark: BenchmarkFixture, narrow):
    assert benchmark(lambda: 1) == 1

@pytest.mark.parametrize("size,sign", [(1, "+"), pytest.param(2, "-", marks=pytest.mark.skip)])
class TestGroup:
    @pytest.mark.parametrize("far", range(1000, 1001))
    def test_method(self, benchmark, letter, size, sign, far):
        @benchmark
        def result(): return [letter, size, sign, far, "_pytest" in sys.modules]

def test_single_call(benchmark, narrow):
    benchmark.pedantic(narrow.append, args=(1,))
    assert narrow == [1]

def test_set_up(benchmark):
    inputs = [[2, 1] for _ in range(2)]
    def setup():
        time.sleep(0.05)
        return (inputs.pop(),), {}
    benchmark.pedantic(list.sort, setup=setup, teardown=lambda done: note(str(done)), rounds=2)

def test_tiny(benchmark): benchmark.pedantic(int)

def test_iterations(benchmark):
    benchmark.pedantic(note, args=("call",), teardown=lambda _: note("round"), iterations=2)

@pytest.mark.benchmark(disable_gc=True, group="a")
def test_no_gc(benchmark): benchmark(gc.isenabled)

@pytest.mark.codspeed_benchmark
def test_whole(wide): note(f"whole-{gc.isenabled()}")

@pytest.mark.benchmark
def test_only_marked(): pass

@pytest.mark.benchmark(timer=time.process_time)
def test_own_timer(benchmark): benchmark(time.sleep, 0.03)

def test_wrong(benchmark): assert benchmark(lambda: 1) == 2

def test_stats(benchmark):
    benchmark(lambda: 1)
    assert benchmark.stats.stats.mean > 100 and benchmark.stats["min"]

def test_raises(benchmark):
    with pytest.raises(ZeroDivisionError): benchmark(lambda: 1 / 0)

def test_new_function(benchmark): benchmark(os.brand_new)
def test_sorts(benchmark): benchmark(list.sort, [3, 2, 1])

@pytest.mark.parametrize("kept", [[3, 2, 1]])
def test_sorts_kept(benchmark, kept): benchmark.pedantic(kept.sort)
def test_sorts_fresh(benchmark): benchmark.pedantic([3, 2, 1].sort)

def test_child(benchmark):
    benchmark(os.system, "test -e /proc/self/fd/3 -o -e /proc/self/fd/4")

@pytest.mark.parametrize("word", list({"a", "b", "c", "d", "e", "f"}))
def test_set_order(benchmark, word): benchmark(lambda: word)

@pytest.mark.skipif(True, reason="")
def test_marked_skip(benchmark): pass

def test_skips_itself(benchmark): pytest.importorskip("no_such_module")
def test_never_calls(benchmark): pass
def test_ordinary(): pass
`;

// A hook in conftest.py is enough for the runner to need pytest's session.
const WITH_SESSION = { 'conftest.py': 'def pytest_configure(config): pass' };

describe.each([
  ['without a session', {}],
  ['in a session', WITH_SESSION],
])('%s', (_, more) => {
  test.skipIf(!hasPytest)('serves each kind of test', async () => {
    const file = await openFile(OLD_PYTHON, { 'speed.py': FEATURES, ...more }, 'speed.py');
    let seen = 0;
    function notes() {
      const all = readFileSync(join(file.cwd, 'notes'), 'utf8');
      const fresh = all.slice(seen).trim();
      seen = all.length;
      return fresh;
    }
    const outputOf = async (...args) => (await file.call(...args)).outputs[0];

    expect(file.names).toEqual(expect.not.arrayContaining(['test_ordinary', 'test_only_marked']));
    expect(file.skipped).toEqual([
      'TestGroup::test_method[a-1000-2--]',
      'TestGroup::test_method[second-1000-2--]',
      'test_marked_skip',
    ]);
    const inSession = more === WITH_SESSION ? 'True' : 'False';
    expect(await outputOf('TestGroup::test_method[second-1000-1-+]')).toBe(`['b', 1, '+', 1000, ${inSession}]`);

    expect((await file.time('test_plain')).wallNs).toBeLessThan(25 * MS);
    expect(notes(), 'one set-up serves all slices').toBe('wide narrow narrow-end wide-end');
    expect(await file.time('test_single_call', 1)).toMatchObject({ operations: 1, readings: { areSums: true } });
    expect(notes()).toBe(`wide ${'narrow narrow-end '.repeat(3)}wide-end`);
    expect((await file.time('test_set_up', 2)).wallNs).toBeLessThan(50 * MS);
    expect(notes()).toBe('[1, 2] '.repeat(4).trim());
    expect(await file.time('test_iterations', 1)).toMatchObject({ operations: 2, compiling: false });
    expect(notes()).toBe('call call round call call round');
    await file.time('test_whole', 1);
    expect(notes()).toBe('wide whole-False whole-False wide-end');
    expect(await file.time('test_wrong')).toMatchObject({ message: 'The rest of the test raised AssertionError.' });
    expect(await outputOf('test_set_order[c]')).toBe("'c'");
    if (more === WITH_SESSION) return;

    const inOthersSession = await outputOf('TestGroup::test_method[a-1000-1-+]', { needs_session: true }, {});
    expect(inOthersSession).toMatch(/True]$/);
    expect([await outputOf('test_no_gc'), await outputOf('test_child')]).toEqual(['False', '256']);
    const {
      wallNs,
      readings: { start, end },
    } = await file.time('test_tiny', 2000);
    expect(end.cpuNs - start.cpuNs, "reading the clocks is not the benchmark's work").toBeLessThan(2 * wallNs);
    expect((await file.time('test_own_timer', 1)).wallNs).toBeLessThan(15 * MS);
    expect(await file.time('test_stats')).toMatchObject({ type: 'timed' });
    expect(await file.time('test_raises')).toMatchObject({ message: 'The benchmark raised ZeroDivisionError.' });
    expect(await file.time('test_new_function')).toMatchObject({ type: 'failed', isMissingApi: true });
    for (const name of ['test_skips_itself', 'test_never_calls'])
      expect(await file.time(name)).toMatchObject({ isSkipped: true });
    expect(await file.call('test_sorts')).toMatchObject({ usedUp: 'argument 1' });
    expect(await file.call('test_sorts_kept[kept0]')).toMatchObject({ usedUp: 'self' });
    expect(await file.call('test_sorts_fresh')).toMatchObject({ usedUp: null });
  });
});

test.skipIf(!hasPytest)('a test gets all that pytest would do for it', async () => {
  const files = {
    'lib.py': 'done = []',
    'plain/__init__.py': '',
    'plain/speed.py': `import lib, logging, pytest, warnings
logging.basicConfig(level="DEBUG")
warnings.simplefilter("error")
def test_undone(benchmark): benchmark(lambda: [logging.root.level, warnings.warn("old")])
class TestSetUp:
    def setup_method(self): lib.done.append("method")
    def test_a(self, benchmark): benchmark(lambda: lib.done)
class TestPatched:
    @pytest.fixture(autouse=True)
    def patch(self, monkeypatch): monkeypatch.setattr(lib, "done", "patched")
    def test_a(self, benchmark): benchmark(lambda: lib.done)`,
    'package/__init__.py': 'import lib\ndef setup_module(): lib.done.append("package")',
    'package/speed.py': 'import lib\ndef test_a(benchmark): benchmark(lambda: lib.done)',
    'collecting/conftest.py': 'import lib\ndef pytest_collection_modifyitems(): lib.done.append("hook")',
    'collecting/speed.py': 'import lib\ndef test_a(benchmark): benchmark(lambda: lib.done)',
    'renewing/conftest.py': 'import lib\ndef pytest_runtest_setup(): lib.done.append(1)',
    'renewing/speed.py': 'import lib\ndef test_a(benchmark): benchmark.pedantic(lib.done.pop)',
  };
  const open = (folder) => openFile(OLD_PYTHON, files, `${folder}/speed.py`, { PYTHONPATH: '.' });
  const outputs = [];
  for (const folder of ['plain', 'package', 'collecting']) {
    const file = await open(folder);
    for (const name of file.names) outputs.push((await file.call(name)).outputs[0]);
  }
  expect(outputs).toEqual(['[30, None]', "['method']", "'patched'", "['package']", "['hook']"]);
  expect(await (await open('renewing')).time('test_a')).toMatchObject({ type: 'timed' });
});

const HOSTILE = {
  'pytest.ini': `[pytest]
minversion = 99
python_files = test_*.py
required_plugins = pytest-absent
timeout = 0.01
asyncio_mode = auto
filterwarnings =
    error
    ignore::absent.SomeWarning
addopts = --benchmark-disable --benchmark-skip -p no:benchmark -p pytest_absent -n 2 --cov . --cov-fail-under=100 -p randomly
    -W error --strict-markers --absent value --absent-too=1 -m "not benchmark" -k nothing --ignore=bench --doctest-modules
    --benchmark-disable-gc --size 7 --skip-slow --import-mode=importlib`,
  'conftest.py': `import pytest
def pytest_addoption(parser):
    parser.addoption("--size", type=int, default=1)
    parser.addoption("--run-benchmarks", action="store_true")
    parser.addoption("--skip-slow", action="store_true")
def pytest_collection_modifyitems(config, items):
    if not config.getoption("--run-benchmarks") or config.getoption("--skip-slow") or config.getoption("benchmark_disable"):
        items.clear()
def pytest_benchmark_update_json(output_json): pass
def pytest_sessionfinish(session): print(session.config._benchmarksession.benchmarks)
def pytest_xdist_auto_num_workers(config): return 2
`,
  'bench/conftest.py': 'import not_installed',
  'bench/speed.py': `import asyncio, gc, sys, time, warnings
import pytest

@pytest.fixture
async def answer():
    await asyncio.sleep(0)
    return 42

@pytest.mark.benchmark
@pytest.mark.unknown
def test_undisturbed(benchmark, request, tmp_path, worker_id):
    time.sleep(0.05)
    warnings.warn("old", DeprecationWarning)
    benchmark(lambda: [sys.gettrace(), gc.isenabled(), request.config.getoption("--size")])

def test_async_fixture(benchmark, answer): benchmark(lambda: answer)

@pytest.mark.benchmark
async def test_whole(): await asyncio.sleep(0.01)
`,
};

test.skipIf(!NEW_HOME)('no setting and no plug-in switches a benchmark off, or traces it', async () => {
  const env = { PERFBOT_PYTEST_PLUGINS: 'pytest-benchmark pytest-codspeed' };
  const file = await openFile(NEW_PYTHON, HOSTILE, 'bench/speed.py', env);
  expect(file.names).toEqual(['test_undisturbed', 'test_async_fixture', 'test_whole']);
  expect(file.warnings).toEqual([expect.stringContaining('bench/conftest.py was left out')]);
  expect((await file.call('test_undisturbed')).outputs[0]).toBe('[None, False, 7]');
  const ofHead = { options: [['--size=9']] };
  expect((await file.call('test_undisturbed', ofHead)).outputs[0]).toBe('[None, True, 9]');
  expect((await file.call('test_async_fixture')).outputs[0]).toBe('42');
  expect((await file.time('test_whole', 1)).wallNs).toBeGreaterThan(5 * MS);
});

test.skipIf(!NEW_HOME)("names and times are those of the harnesses' own runs", async () => {
  const source = `import time, pytest
class TestSleep:
    @pytest.mark.parametrize("ms", [20])
    def test_for(self, benchmark, ms): benchmark.pedantic(time.sleep, (ms / 1000,), rounds=2, iterations=2)`;
  const file = await openFile(NEW_PYTHON, { 'test_a.py': source }, 'test_a.py');
  const { wallNs, operations } = await file.time(file.names[0], 2);
  const quick = 'def pytest_benchmark_generate_machine_info(): return {}';
  execFileSync(
    'sh',
    ['-c', `echo '${quick}' > conftest.py; "$0" -m pytest -p benchmark --benchmark-json=out.json`, NEW_PYTHON],
    {
      env: { PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1' },
      cwd: file.cwd,
      stdio: 'pipe',
    },
  );
  const [stock] = JSON.parse(readFileSync(join(file.cwd, 'out.json'), 'utf8')).benchmarks;
  expect(`test_a.py::${file.names}`).toBe(stock.fullname);
  expect(Math.abs(Math.log2(wallNs / operations / (stock.stats.mean * 1e9)))).toBeLessThan(1);
});

test.skipIf(!hasPytest)('a value reads the same in every launch, and a profile has only its frames', async () => {
  const source = `import dataclasses, decimal, os, re
@dataclasses.dataclass
class Point:
    x: float
    _cache: object
def hot(): return sum([n * n for n in range(2000)])
def outer(): return hot()
def test_value(benchmark):
    loop = []
    loop.append(loop)
    benchmark(lambda: [set("abcdefgh"), object(), repr(object()), Point(0.1 + 0.2, id(loop)), os.getcwd(), loop, 7 ** 9000])
def test_short(benchmark): benchmark(lambda: {"b": decimal.Decimal("1.5"), "a": Point(0.1 + 0.2, 1)})
def test_python(benchmark): benchmark(outer)
def test_native(benchmark): benchmark(sorted, list(range(50_000)))`;
  const [one, other] = await Promise.all([1, 2].map(() => openFile(OLD_PYTHON, { 'a.py': source }, 'a.py')));
  expect((await one.call('test_value')).outputs[0]).toBe((await other.call('test_value')).outputs[0]);
  expect((await one.call('test_short')).outputs[0]).toBe("{'a': {'x': 0.3}, 'b': Decimal('1.5')}");

  async function commonestStack(name) {
    const { ask, slice } = await one.launch(name);
    await ask({ type: 'select', name });
    await ask({ type: 'start-profile', purpose: 'stacks', switchesPerf: false });
    await slice(200);
    const samples = await timerSampler.read({ profiled: await ask({ type: 'stop-profile' }) });
    const countOf = (one) => samples.filter((other) => other === one).length;
    const [{ frames }] = [...new Set(samples)].sort((a, b) => countOf(b) - countOf(a));
    return frames.slice(0, 2).map(({ name, file }) => [name, file]);
  }
  expect(await commonestStack('test_python')).toEqual([
    ['outer', 'a.py'],
    ['hot', 'a.py'],
  ]);
  expect(await commonestStack('test_native')).toEqual([['sorted', '']]);
});

test.skipIf(!hasPytest).each([
  ['from os import brand_new', 'ImportError', true],
  ['def test_a(benchmark:', 'SyntaxError', false],
])('says why %s does not load', async (source, error, isMissingApi) => {
  expect(await openFile(OLD_PYTHON, { 'a.py': source }, 'a.py')).toMatchObject({
    message: `Loading the file raised ${error}.`,
    excerpt: expect.stringContaining('"a.py", line 1'),
    isMissingApi,
  });
});

test.skipIf(!hasPytest)("a syntax error in what a file imports is not that file's", async () => {
  expect(await openFile(OLD_PYTHON, { 'a.py': 'import lib', 'lib.py': '\ndef work(:' }, 'a.py')).toMatchObject({
    message: 'There is a syntax error at lib.py:2.',
    isMissingApi: false,
  });
});
