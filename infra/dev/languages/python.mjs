import { join } from 'node:path';
import { fromConda } from '../conda.mjs';
import { ROOT } from '../shell.mjs';

const PYTHON = 'packages/harnesses/src/python';
const PLUGINS = ['benchmark', 'codspeed', 'asyncio', 'cov', 'randomly', 'timeout', 'xdist'];

export const packages = {
  '/usr/lib/python3/dist-packages/pytest_benchmark': 'python3-pytest-benchmark',
  '/usr/lib/python3/dist-packages/pip': 'python3-pip',
  '/usr/bin/python3-config': 'python3-dev',
};

/** Newer releases than the distribution's, and the plug-ins that must not disturb a benchmark. */
const home = () => fromConda('python', [...PLUGINS.map((name) => `pytest-${name}`), 'uv', 'ruff', 'mypy']);

export const provide = () => ({ PERFBOT_TEST_PYTHON: home() });

export function lint() {
  const [ruff, mypy] = ['ruff', 'mypy'].map((name) => join(home(), 'bin', name));
  const style = ['--no-cache', '--line-length=120', '--target-version=py38'];
  const folders = [PYTHON, 'test/benchmarks/accuracy/python'];
  return [
    [ruff, 'format', '--check', '--quiet', ...style, ...folders],
    [ruff, 'check', '--quiet', '--select=E,F,W,I,B,UP,SIM', ...style, ...folders],
    [
      mypy,
      '--strict',
      '--no-error-summary',
      `--cache-dir=${join(ROOT, '.cache/mypy')}`,
      `${PYTHON}/runner`,
      `${PYTHON}/builder`,
    ],
  ];
}
