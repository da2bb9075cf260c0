import { argument, sourcesWith, suitesOf } from '../common/command-suite.js';
import type { FindSuites } from '../language.js';

const PACKAGES = '.perfbot/python';
const REQUIREMENTS = /^(requirements([-_](dev|test|bench\w*))?|(dev|test)[-_]requirements)\.txt$/;
const FLAGS = '--benchmark-only --benchmark-max-time=0.2 --benchmark-json=perfbot-pytest.json';

export const suggest: FindSuites = async (files) => {
  const sources = await sourcesWith(files, /(test|bench).*\.py$/, /^[ \t]*(async )?def test\w*\([^)]*\bbenchmark\b/m);
  if (sources.length === 0) return [];
  const projects = await sourcesWith(files, /^(pyproject\.toml|setup\.py)$/, /^\[(project|tool\.poetry)\]|\bsetup\(/m);
  const wanted = [
    'pytest pytest-benchmark',
    ...files.paths.filter((path) => REQUIREMENTS.test(path)).map((path) => `-r ${path}`),
    ...(projects.length > 0 ? ['.'] : []),
  ];
  const paths = sources.map(({ path }) => path);
  const part = {
    name: 'pytest',
    build: [`python3 -m pip install --target ${PACKAGES} ${wanted.join(' ')}`],
    files: paths,
    benchmark: {
      run: `PYTHONPATH="$PWD/${PACKAGES}" python3 -m pytest -q ${paths.map(argument).join(' ')} ${FLAGS}`,
      format: 'pytest-benchmark',
      output: 'perfbot-pytest.json',
    },
  };
  return suitesOf('pytest', 'python:3', [part]);
};
