// Each benchmark's parameter tells what its side has imported, so listing is enough to see it.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { discoverBenchmarks } from '@perfbot/config';
import { describe, expect, test } from 'vitest';
import { pipelineIn, repository, scratch, writeFiles } from '../pipeline/scene.js';
import { suitesIn } from '../suites/scene.js';
import { hasPytest, NEW_HOME, OLD_PYTHON } from './scene.js';

function wheel(name, version, requires = '') {
  const info = `${name}-${version}.dist-info`;
  const files = {
    [`${name}.py`]: `VERSION = "${version}"`,
    [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n${requires && `Requires-Dist: ${requires}\n`}`,
    [`${info}/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
    [`${info}/RECORD`]: `${name}.py,,\n`,
  };
  const cwd = writeFiles(scratch(), files);
  execFileSync(OLD_PYTHON, ['-m', 'zipfile', '-c', 'made.zip', `${name}.py`, info], { cwd });
  return { [`${name}-${version}-py3-none-any.whl`]: readFileSync(join(cwd, 'made.zip')) };
}

const telling = (imports, expression) => `import pytest, ${imports}
@pytest.mark.parametrize("seen", [${expression}])
def test_a(benchmark, seen): benchmark(int)`;

/** Runs what a bare run would find. Installers see only the folder of wheels. */
async function runFound(changes, { wheels = scratch(), path = '/usr/bin:/bin', config = null, ...job } = {}) {
  const files = Object.assign({}, ...changes);
  const found = await discoverBenchmarks(config, { paths: Object.keys(files), read: async (one) => files[one] });
  const hostEnv = { PATH: path, HOME: scratch(), PIP_NO_INDEX: '1', PIP_FIND_LINKS: wheels };
  const run = await suitesIn('process', { hostEnv });
  return run(repository(...changes), 'python', { config: found.config, onlyLists: true, ...job });
}

const seenIn = ({ failures, planned }) =>
  failures.length > 0 ? failures : planned.map((name) => /\[(.*)\]/.exec(name)[1]);

describe.skipIf(!hasPytest)('a build', () => {
  test('takes the Python that has the packages, starts no installer, and imports no installed copy', async () => {
    const [bare, full] = [scratch(), scratch()];
    execFileSync(OLD_PYTHON, ['-m', 'venv', '--without-pip', bare]);
    execFileSync(OLD_PYTHON, ['-m', 'venv', '--without-pip', '--system-site-packages', full]);
    writeFiles(join(full, 'lib', readdirSync(join(full, 'lib'))[0], 'site-packages'), {
      'sample/__init__.py': 'SIDE = "installed"',
      'sample_new.py': '',
      'sample-9.dist-info/METADATA': 'Name: sample\nVersion: 9\n',
      'sample-9.dist-info/RECORD': 'sample/__init__.py,,\nsample_new.py,,\n',
    });
    const base = {
      'pyproject.toml': `[project]\nname = "sample"\nversion = "1.2"\ndependencies = ["pluggy>=1"]
[dependency-groups]\ntest = ["pytest-benchmark", "only-for-other-tests"]\n[tool.setuptools_scm]\nversion_file = "src/sample/_version.py"`,
      'src/sample/__init__.py': 'from ._version import version\nSIDE = "base"',
      'tests/helper.py': 'WORD = "old"',
      'tests/test_speed.py': `import helper, importlib.metadata, subprocess, sys
try: import sample_new
except ImportError: sample_new = None
child = subprocess.getoutput(sys.executable + " -c 'import sample; print(sample.SIDE)'")
${telling('sample', `f"{sample.SIDE} {child} {bool(sample_new)} {helper.WORD} {importlib.metadata.version('sample')}"`)}`,
    };
    const head = {
      'src/sample/__init__.py': 'SIDE = "head"',
      'src/sample_new.py': '',
      'tests/helper.py': 'WORD = "new"',
    };
    const outcome = await runFound([base, head], { path: `${bare}/bin:${full}/bin:/usr/bin:/bin` });
    expect(seenIn(outcome)).toEqual(['head head True new 1.2', 'base base False new 1.2']);
    expect([outcome.said, outcome.log]).toEqual(['', expect.not.stringContaining('Looking in')]);
  });

  test.skipIf(!NEW_HOME)("installs a workspace's groups and extras, as uv has locked them", async () => {
    const wheels = writeFiles(scratch(), {
      ...wheel('direct', '1.0', 'indirect'),
      ...wheel('indirect', '1.0'),
      ...wheel('data', '1.0'),
    });
    const files = {
      'pyproject.toml': `[project]\nname = "top"\nversion = "1"\nrequires-python = ">=3.9"\ndependencies = ["member[fast]"]
[dependency-groups]\nshared = ["data"]\nbench = [{ include-group = "shared" }]
[tool.uv.workspace]\nmembers = ["libs/*"]\n[tool.uv.sources]\nmember = { workspace = true }`,
      'libs/one/pyproject.toml': '[project]\nname = "member"\nversion = "1"\noptional-dependencies.fast = ["direct"]',
      'libs/one/src/member/__init__.py': 'import direct, indirect',
      'bench/speed.py': telling('member, data', 'member.indirect.VERSION + " " + data.VERSION'),
    };
    const cwd = writeFiles(scratch(), files);
    const options = ['--no-index', '--offline', '--no-cache', '--find-links', wheels, '--python', OLD_PYTHON];
    execFileSync(`${NEW_HOME}/bin/uv`, ['lock', '--quiet', ...options], { cwd });
    writeFiles(wheels, { ...wheel('indirect', '2.0'), ...wheel('data', '2.0') });
    const lock = { 'uv.lock': readFileSync(join(cwd, 'uv.lock'), 'utf8') };
    const outcome = await runFound([{ ...files, ...lock }, {}], { wheels });
    expect(seenIn(outcome)).toEqual(['1.0 1.0']);
    expect(outcome.log.match(/Successfully installed/g)).toHaveLength(1);
  });

  test('compiles an extension, and leaves out only the file whose package cannot be had', async () => {
    const outcome = await runFound(
      [
        {
          'setup.py': `from setuptools import Extension, setup
setup(name="sample", packages=["sample"], ext_modules=[Extension("sample._fast", ["fast.c"])], install_requires=["direct"], tests_require=["absent"])`,
          'sample/__init__.py': 'import direct\nfrom ._fast import ANSWER',
          'fast.c': `#include <Python.h>
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_fast"};
PyMODINIT_FUNC PyInit__fast(void) {
  PyObject *module = PyModule_Create(&definition);
  PyModule_AddIntConstant(module, "ANSWER", 42);
  return module;
}`,
          'test_speed.py': telling('sample', 'sample.ANSWER'),
          'test_other.py': telling('absent', '1'),
        },
      ],
      { wheels: writeFiles(scratch(), wheel('direct', '1.0')) },
    );
    expect(seenIn(outcome)).toEqual(['42']);
    expect(outcome.said).toMatch(/^absent could not be installed.*test_other.py was left out/s);
  });

  test("runs a repository's own build in the side's own environment, and falls back on whole launches", async () => {
    const outcome = await runFound(
      [
        {
          'conftest.py':
            'def pytest_sessionstart(session): session.config._benchmarksession.options["max_time"] = 0.01',
          'test_speed.py': telling('made', 'made.WORD'),
        },
      ],
      {
        config: `build: echo 'WORD = "built"' > "$(python -c 'import site; print(site.getsitepackages()[0])')/made.py"`,
        onlyLists: false,
      },
    );
    expect(Object.values(outcome.rows)).toMatchObject([
      { name: 'test_speed.py > test_a[built]', head: expect.any(Number) },
    ]);
    expect(outcome.said).toMatch(/whole launches of the repository's pytest-benchmark.*_benchmarksession/);
  });

  test("a snippet sees the repository's code, and its sides share a seed and the head's harness", async () => {
    const library = (size) =>
      `import gc\ndef scan(): return [n for n in range(${size}) if n % 3].pop()\ndef parse(): return [scan(), gc.isenabled()]\n`;
    const commits = repository(
      { 'lib.py': library(300) },
      { 'lib.py': library(1500), 'requirements-dev.txt': 'pytest-codspeed' },
    );
    const seeds = join(scratch(), 'seeds');
    const code = `import lib, random
def test_parse(benchmark):
    with open('${seeds}', 'a') as file: print(hash('a'), random.random(), file=file)
    benchmark(lib.parse)`;
    const { run } = await pipelineIn('process');
    const { rows } = await run(commits, code, { language: 'python' });
    expect(rows.test_parse).toMatchObject({ outputsDiffer: true, ratio: expect.toSatisfy((ratio) => ratio > 2) });
    expect(rows.test_parse.warnings.join()).toContain('[299, False] on main, but [1499, False] on PR');
    const drawn = readFileSync(seeds, 'utf8').split('\n');
    const shared = new Set(drawn.filter((line, index) => drawn.indexOf(line) !== index));
    expect(shared.size, 'each pair has a seed of its own, on both sides').toBeGreaterThanOrEqual(rows.test_parse.pairs);
  });
});
