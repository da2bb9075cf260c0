// What a folder's pyproject.toml, setup.cfg, setup.py and requirements files say, read without running any of them.
import { posix } from 'node:path';
import { at, type Checkout, listAt, parseIni, readToml, type Table, tableAt, textAt, textsAt } from './checkout.js';
import { fromGroup, fromLines, fromPoetry, linesOf, normalName, type Sources } from './requirements.js';

export interface Project {
  /** With its last slash, and empty for the root. */
  folder: string;
  name: string | null;
  version: string;
  /** The folders from which its modules are imported. */
  roots: string[];
  requirements: string[];
  extras: Map<string, string[]>;
  /** Dependency groups and the other lists for its developers, each with its name or path. */
  groups: [name: string, requirements: string[]][];
  sources: Sources;
  /** What its build backend needs, where that compiles or moves something. Null where the sources can run as they are. */
  buildRequirements: string[] | null;
  /** Those that its backend would write from git's tags. */
  versionFiles: string[];
  /** As entry_points.txt has them. */
  entryPoints: string;
}

export const MANIFEST = /(^|\/)(pyproject\.toml|setup\.(py|cfg)|requirements\.txt)$/;
const REQUIREMENTS_FILE = /^([\w-]+\/)?[^/]*(require|reqs|deps)[^/]*(\/[^/]+)?\.(txt|in)$/;
const COMPILING_BACKEND = /maturin|meson|scikit.build|cmake|setuptools.rust|pybind11|nanobind|cython|mypyc|sipbuild/i;
const COMPILING_SETUP =
  /\b(ext_modules|rust_extensions|cffi_modules|cythonize|mypycify)\b|package_dir\s*=\s*\{\s*["']\w/;
const ROOT_KEYS = [
  'tool.setuptools.packages.find.where',
  'tool.maturin.python-source',
  'tool.pdm.build.package-dir',
  'tool.uv.build-backend.module-root',
  'tool.hatch.build.sources',
];
const VERSION_FILE_KEYS = [
  'tool.setuptools_scm.write_to',
  'tool.setuptools_scm.version_file',
  'tool.hatch.build.hooks.vcs.version-file',
];

interface Manifests {
  toml: Table;
  cfg: ReturnType<typeof parseIni>;
  setup: string;
}

/** The strings of a list that setup.py spells out, as an argument or in a variable. */
function listInSetup(setup: string, key: string): string[] {
  const variable = new RegExp(`\\b${key}\\s*=\\s*(\\w+)\\s*[,)]`).exec(setup)?.[1] ?? key;
  const list = new RegExp(`\\b${variable}\\s*=\\s*[[(]((?:"[^"\\n]*"|'[^'\\n]*'|#.*\\n|[\\s,])*)`).exec(setup)?.[1];
  return [...(list ?? '').matchAll(/#.*|"([^"]+)"|'([^']+)'/g)].flatMap(([, double, single]) => double ?? single ?? []);
}

function extrasOf({ toml, cfg, setup }: Manifests): Map<string, string[]> {
  const optional = fromPoetry(tableAt(toml, 'tool.poetry.dependencies'), true);
  const inSetup = /\bextras_require\s*=\s*\{([^}]*)/.exec(setup)?.[1]?.replace(/["']([\w-]+)["']\s*:/g, '\0$1 =') ?? '';
  const lists: [string, string[]][] = [
    ...inSetup.split('\0').flatMap((entry): [string, string[]][] => {
      const name = /^[\w-]+/.exec(entry)?.[0];
      return name ? [[name, listInSetup(`extra${entry.slice(name.length)}`, 'extra')]] : [];
    }),
    ...Object.entries(cfg['options.extras_require'] ?? {}),
    ...Object.entries(tableAt(toml, 'tool.poetry.extras')).map(([name, names]): [string, string[]] => [
      name,
      optional.filter((one) => textsAt(names).includes(/^[\w.-]*/.exec(one)?.[0] ?? '')),
    ]),
    ...listsIn(tableAt(toml, 'project.optional-dependencies'), (list) => textsAt(list)),
  ];
  return new Map(lists.map(([name, list]) => [normalName(name), list]));
}

const listsIn = (table: Table, read: (value: unknown, name: string) => string[]): [string, string[]][] =>
  Object.entries(table).map(([name, value]) => [name, read(value, name)]);

function groupsOf({ toml, setup }: Manifests): Project['groups'] {
  const standard = tableAt(toml, 'dependency-groups');
  return [
    ...listsIn(standard, (_, name) => fromGroup(standard, name)),
    ...listsIn(tableAt(toml, 'tool.poetry.group'), (group) => fromPoetry(tableAt(group, 'dependencies'))),
    ...listsIn(tableAt(toml, 'tool.pdm.dev-dependencies'), (list) => textsAt(list).filter((one) => /^\w/.test(one))),
    ...listsIn(tableAt(toml, 'tool.hatch.envs'), (env) => [
      ...textsAt(env, 'dependencies'),
      ...textsAt(env, 'extra-dependencies'),
    ]),
    [
      'dev',
      [...textsAt(toml, 'tool.uv.dev-dependencies'), ...fromPoetry(tableAt(toml, 'tool.poetry.dev-dependencies'))],
    ],
    ['test', listInSetup(setup, 'tests_require')],
  ];
}

function rootsOf(folder: string, { toml, cfg, setup }: Manifests, { paths }: Checkout): string[] {
  const packages = ['tool.hatch.build.targets.wheel.packages', 'tool.hatch.build.packages'];
  const stated = [
    ...ROOT_KEYS.flatMap((key) => textsAt(toml, key)),
    ...textsAt(tableAt(toml, 'tool.setuptools.package-dir')['']),
    ...listAt(toml, 'tool.poetry.packages').flatMap((one) => textsAt(one, 'from')),
    ...packages.flatMap((key) => textsAt(toml, key)).map(posix.dirname),
    ...(cfg.options?.package_dir ?? []).flatMap((line) => /^= *(.+)/.exec(line)?.[1] ?? []),
    ...(/package_dir\s*=\s*\{\s*(?:""|'')\s*:\s*["']([^"']+)/.exec(setup)?.slice(1) ?? []),
  ];
  const usual = paths.has(`${folder}src/__init__.py`) ? [] : ['src'];
  const roots = [...stated, ...usual, '.'].map((one) => posix.join(folder, one, '.').replace(/\/$/, ''));
  return [...new Set(roots)].filter((root) => root === '.' || [...paths].some((path) => path.startsWith(`${root}/`)));
}

function buildRequirementsOf({ toml, setup }: Manifests): string[] | null {
  const requires = textsAt(toml, 'build-system.requires');
  const compiles =
    COMPILING_BACKEND.test(requires.join()) ||
    COMPILING_SETUP.test(setup) ||
    ['tool.setuptools.ext-modules', 'tool.poetry.build', 'build-system.backend-path'].some((key) => at(toml, key)) ||
    Object.keys(tableAt(toml, 'tool.setuptools.package-dir')).some(Boolean);
  if (!compiles) return null;
  return requires.length > 0 ? requires : ['setuptools'];
}

function entryPointsOf({ toml }: Manifests): string {
  const groups = { ...tableAt(toml, 'tool.poetry.plugins'), ...tableAt(toml, 'project.entry-points') };
  const lines = Object.entries(groups).flatMap(([group, points]) => [
    `[${group}]`,
    ...Object.entries(tableAt(points)).map(([name, target]) => `${name} = ${textAt(target)}`),
  ]);
  return lines.join('\n');
}

export async function readProject(checkout: Checkout, folder: string): Promise<Project> {
  const [toml, setup] = [await readToml(checkout, `${folder}pyproject.toml`), await checkout.read(`${folder}setup.py`)];
  const cfg = parseIni(await checkout.read(`${folder}setup.cfg`));
  const manifests = { toml, cfg, setup };
  const field = (key: string): string | undefined =>
    [
      textAt(toml, `project.${key}`) ?? textAt(toml, `tool.poetry.${key}`),
      cfg.metadata?.[key]?.[0],
      new RegExp(`\\b${key}\\s*=\\s*["']([^"']+)`).exec(setup.slice(Math.max(0, setup.lastIndexOf('setup('))))?.[1],
    ].find((one) => one && /^\w[\w.+!-]*$/.test(one));
  const name = field('name');

  const indexes = ['tool.uv.index', 'tool.poetry.source', 'tool.pdm.source'].flatMap((key) => listAt(toml, key));
  const sources: Sources = {
    indexes: [
      ...indexes.flatMap((one) => textsAt(one, 'url')),
      ...textsAt(toml, 'tool.uv.index-url'),
      ...textsAt(toml, 'tool.uv.extra-index-url'),
    ],
    links: textsAt(toml, 'tool.uv.find-links').map((one) => (one.includes('://') ? one : posix.join(folder, one))),
  };
  const context = { checkout, own: name ?? '', sources };
  const fromFile = async (path: string): Promise<string[]> =>
    fromLines(await linesOf(checkout, folder + path), posix.dirname(folder + path), context);
  const groups = groupsOf(manifests);
  for (const path of [...checkout.paths].flatMap((one) => (one.startsWith(folder) ? one.slice(folder.length) : [])))
    if (
      REQUIREMENTS_FILE.test(path) &&
      !/^(docs?|examples?)\//.test(path) &&
      !checkout.paths.has(folder + path.replace(/\.in$|$/, '.txt'))
    )
      groups.push([path, await fromFile(path)]);
  const tox = parseIni(await checkout.read(`${folder}tox.ini`));
  groups.push(['tox', await fromLines(tox.testenv?.deps ?? [], folder, context)]);

  const stated = [
    ...textsAt(toml, 'project.dependencies'),
    ...(cfg.options?.install_requires ?? []),
    ...listInSetup(setup, 'install_requires'),
  ];
  const requirements = stated.length > 0 ? stated : fromPoetry(tableAt(toml, 'tool.poetry.dependencies'));
  const listsItsOwn = requirements.length > 0 || at(toml, 'project.dependencies') !== undefined;
  return {
    folder,
    name: name ? normalName(name) : null,
    version: field('version') ?? '0.0.0',
    roots: rootsOf(folder, manifests, checkout),
    requirements: listsItsOwn
      ? requirements
      : await fromFile(textAt(toml, 'tool.setuptools.dynamic.dependencies.file') ?? 'requirements.txt'),
    extras: extrasOf(manifests),
    groups,
    sources,
    buildRequirements: buildRequirementsOf(manifests),
    versionFiles: VERSION_FILE_KEYS.flatMap((key) => textsAt(toml, key))
      .map((path) => posix.join(folder, path))
      .filter((path) => /^(?!\.\.|\/).*\.py$/.test(path)),
    entryPoints: entryPointsOf(manifests),
  };
}
