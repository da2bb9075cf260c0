// What the benchmarks need: which of the repository's projects, and which packages.
import { folderOf, isOwnCode } from '../../common/repository-files.js';
import type { Task } from '../../task.js';
import { conftestsAbove, foldersAbove, helpersOf, importsOf, packagesOf } from '../imports.js';
import type { Checkout } from './checkout.js';
import { constraintsOf, locked, readLock } from './locks.js';
import { MANIFEST, type Project, readProject } from './project.js';
import { extrasOf, nameOf, normalName, type Sources } from './requirements.js';

const MAX_PROJECTS = 200;
const HARNESSES = ['pytest-benchmark', 'pytest-codspeed'];
const FOR_BENCHMARKS = /bench|perf|codspeed|(?<![a-z])test/i;
const FOR_DEVELOPERS = /(?<![a-z])(dev|tox|default|requirements\.txt$)/i;
/** No benchmark needs these, and they are the largest of what developers install. */
const TOOLS =
  /^(ruff|mypy|pyright|ty|black|isort|pylint|(flake8|sphinx|mkdocs|types|tox|nox|pre-commit)(-.*)?|twine|furo|jupyter(lab)?|pip|uv|poetry)$/;

export interface Needs {
  projects: Project[];
  /** What the benchmarks' own files import from outside the repository. Both sides have the same. */
  modules: string[];
  /** What the projects need to run, and the plug-ins that the benchmarks seem to use. */
  essential: string[];
  /** All that they declare for their tests and benchmarks. */
  forTests: string[];
  constraints: string[];
  sources: Sources;
  /** Those that the manifests name. */
  harnesses: string[];
}

export const importsOfSnippet = ({ request: { snippet } }: Task): string[] =>
  packagesOf(importsOf(snippet?.code ?? ''));

/** The benchmarks, with their conftest.py files and helpers. */
async function readSources(checkout: Checkout, benchmarks: string[]): Promise<string[]> {
  const reached = new Set([...benchmarks, ...conftestsAbove(benchmarks, checkout.paths)]);
  const texts: string[] = [];
  for (const path of reached) {
    const text = await checkout.read(path);
    texts.push(text);
    for (const helper of helpersOf(path, text, checkout.paths)) reached.add(helper);
  }
  return texts;
}

function testRequirementsOf({ groups, extras }: Project): string[] {
  const lists = [...groups, ...extras];
  const hasHarness = (list: string[]): boolean => list.some((one) => HARNESSES.includes(nameOf(one)));
  const named = lists.filter(([name]) => FOR_BENCHMARKS.test(name)).flatMap(([, list]) => list);
  if (hasHarness(named)) return named;
  const others = lists.filter(([name, list]) => FOR_DEVELOPERS.test(name) || hasHarness(list));
  return [...named, ...others.flatMap(([, list]) => list)];
}

/** The repository's own projects are never fetched. Each that is named joins `used`, and its needs take its place. */
function withoutOwn(requirements: string[], all: Project[], used: Set<Project>): string[] {
  const reached = new Set(requirements);
  for (const requirement of reached) {
    const project = all.find(({ name }) => name === nameOf(requirement));
    if (!project) continue;
    used.add(project);
    for (const one of [
      ...project.requirements,
      ...extrasOf(requirement).flatMap((extra) => project.extras.get(extra) ?? []),
    ])
      reached.add(one);
  }
  return [...reached].filter((one) => /^[\w.]/.test(one) && !all.some(({ name }) => name === nameOf(one)));
}

/** What the repository could supply, given some search path. A package's own `yaml.py` is not `yaml`. */
function topLevelNames(paths: Set<string>, searched: string[]): Set<string> {
  const names = new Set<string>();
  for (const path of [...paths].filter((one) => /\.(py|pyx|pyi)$/.test(one))) {
    for (const folder of foldersAbove(path))
      if (searched.includes(folder) || !paths.has(`${folder}__init__.py`))
        names.add(path.slice(folder.length).replace(/[/.].*/, ''));
  }
  return names;
}

export async function findNeeds(checkout: Checkout, benchmarks: string[], task: Task): Promise<Needs> {
  const { paths } = checkout;
  const sources = await readSources(checkout, benchmarks);
  const imports = sources.flatMap(importsOf);
  const above = [...new Set(['', ...benchmarks.flatMap(foldersAbove)])];
  const folders = new Set(['', ...[...paths].filter((path) => MANIFEST.test(path) && isOwnCode(path)).map(folderOf)]);
  const all: Project[] = [];
  for (const folder of [...folders].sort((a, b) => a.length - b.length).slice(0, MAX_PROJECTS)) {
    // Another folder's manifest may be a template, or broken on purpose.
    const project = await readProject(checkout, folder).catch((error) =>
      above.includes(folder) ? Promise.reject(error) : null,
    );
    if (project) all.push(project);
  }

  const holding = all.filter(({ folder }) => above.includes(folder));
  const used = new Set(holding);
  const has = ({ roots, name }: Project, module: string): boolean =>
    name === normalName(module) ||
    roots.some((root) =>
      [`${module}.py`, `${module}/__init__.py`].some((file) => paths.has(`${root}/${file}`.replace(/^\.\//, ''))),
    );
  for (const module of [...packagesOf(imports), ...importsOfSnippet(task)]) {
    const owner = [...holding, ...all.filter(({ name }) => name)].find((one) => has(one, module));
    if (owner) used.add(owner);
  }
  const running = withoutOwn(
    [...used].flatMap(({ requirements }) => requirements),
    all,
    used,
  );
  const forTests = withoutOwn(holding.flatMap(testRequirementsOf), all, used).filter((one) => !TOOLS.test(nameOf(one)));
  const words = new Set(
    [...sources, task.request.snippet?.code].join().match(/(?<=mark\.)\w+|\b(mocker|httpx_mock|aiohttp_client)\b/g),
  );
  const isUsedPlugin = (name: string): boolean =>
    !/^pytest-(benchmark|codspeed|timeout|xdist)$/.test(name) &&
    /^pytest-./.test(name) &&
    [...words].some((word) => word.startsWith(name.slice('pytest-'.length)));

  const localNames = topLevelNames(paths, above);
  const wanted = [...packagesOf(imports.filter(({ isAtTop }) => isAtTop)), ...importsOfSnippet(task)];
  const lock = await readLock(checkout, above);
  const declared = holding
    .flatMap(({ requirements, groups, extras }) => [requirements, ...[...groups, ...extras].map(([, list]) => list)])
    .flat()
    .map(nameOf);
  return {
    projects: [...used].sort((a, b) => b.folder.length - a.folder.length),
    modules: [
      ...new Set([
        'pytest',
        ...wanted.filter(
          (module) =>
            !HARNESSES.includes(normalName(module)) &&
            !localNames.has(module) &&
            ![...used].some((one) => has(one, module)),
        ),
      ]),
    ],
    essential: [...running.map((one) => locked(one, lock)), ...forTests.map(nameOf).filter(isUsedPlugin)],
    forTests: forTests.map((one) => locked(one, lock)),
    constraints: constraintsOf(lock),
    sources: {
      indexes: [...new Set([...used].flatMap(({ sources }) => sources.indexes))],
      links: [...new Set([...used].flatMap(({ sources }) => sources.links))],
    },
    harnesses: HARNESSES.filter((name) => declared.includes(name)),
  };
}
