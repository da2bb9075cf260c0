import { expect, test } from 'vitest';
import { findNeeds } from './needs.js';

function needsOf(files, source = '') {
  const all = { ...files, 'tests/test_a.py': source };
  const checkout = { paths: new Set(Object.keys(all)), read: async (path) => all[path] ?? '' };
  return findNeeds(checkout, ['tests/test_a.py'], { request: { snippet: null } });
}

test("reads Poetry's dependencies, groups and lock", async () => {
  const needs = await needsOf({
    'pyproject.toml': `[tool.poetry]\nname = "A_b"\npackages = [{ include = "ab", from = "lib" }]
[tool.poetry.dependencies]\npython = "^3.9"\nOne = { version = "^1.2", extras = ["x"], python = "<3.12" }\ntwo = "~2.1"
rare = { version = "*", optional = true }
[tool.poetry.group.test.dependencies]\npytest-codspeed = "*"\nmypy = "*"\n[tool.poetry.group.docs.dependencies]\nthree = "*"`,
    'lib/ab/__init__.py': '',
    'poetry.lock': `[[package]]\nname = "one"\nversion = "1.4"\n[[package]]\nname = "far"\nversion = "1"
[package.source]\ntype = "git"\nurl = "https://example.invalid/far"\nresolved_reference = "abc"`,
  });
  expect(needs).toMatchObject({
    projects: [{ name: 'a-b', roots: ['lib', '.'], buildRequirements: null }],
    essential: ["One[x]==1.4 ; python_version < '3.12'", 'two>=2.1,<2.2'],
    forTests: ['pytest-codspeed'],
    constraints: ['one==1.4', 'far @ git+https://example.invalid/far@abc'],
    harnesses: ['pytest-codspeed'],
  });
});

test("reads setuptools' files and pip's, and never fetches the project itself", async () => {
  const needs = await needsOf(
    {
      'setup.py': `NEEDS = ["one[a]>=1",  # "no"\n  'two']\nsetup(name="own", install_requires=NEEDS, extras_require={"fast": ["three"]})`,
      'setup.cfg':
        '[options]\npackage_dir =\n  =code\n[options.extras_require]\ntesting =\n  pytest-asyncio\n  pytest-django',
      'code/own.py': '',
      'code/more/__init__.py': '',
      'code/more/four.py': '',
      'requirements/bench.txt': '-r base.txt\n-e .[fast]\n--find-links ../wheels\nfour==4 \\\n  --hash=sha256:ab\n',
      'requirements/base.txt': '-r bench.txt\npytest-benchmark # why',
      'requirements/docs.txt': 'five',
    },
    'import own, os.path as p\nfrom four import x\ntry:\n    import optional\n@pytest.mark.asyncio\n',
  );
  expect(needs.forTests.toSorted()).toEqual([
    'four==4',
    'one[a]>=1',
    'pytest-asyncio',
    'pytest-benchmark',
    'pytest-django',
    'three',
    'two',
  ]);
  expect(needs).toMatchObject({
    projects: [{ roots: ['code', '.'] }],
    modules: ['pytest', 'four', 'os'],
    essential: ['one[a]>=1', 'two', 'pytest-asyncio'],
    sources: { links: ['wheels'] },
  });
});

test('builds only the projects that the benchmarks reach, and takes any shape of manifest', async () => {
  const compiled = (name) => `[project]\nname = "${name}"\n[build-system]\nrequires = ["maturin"]`;
  const files = {
    'pyproject.toml':
      'project = 1\ndependency-groups = { test = [{ include-group = "test" }, 2] }\ntool = { poetry = [] }',
    'core/pyproject.toml': compiled('my-core'),
    'examples/pyproject.toml': compiled('example'),
    'template/pyproject.toml': '{{ broken',
  };
  const { projects } = await needsOf(files, 'import my_core');
  expect(projects).toMatchObject([{ folder: 'core/', buildRequirements: ['maturin'] }, { folder: '' }]);
  await expect(needsOf({ 'pyproject.toml': '[' })).rejects.toThrow('pyproject.toml is not valid TOML.');
});
