// Says what a vitest configuration means for benchmarks.

export interface Summary {
  /** What slices can't give, each fit to follow "has". */
  needs: string[];
  hasGlobals: boolean;
  name: string | null;
  /** Relative to the configuration's folder. */
  root: string;
  include: string[] | null;
  /** In a project: the file that it extends, or true for the configuration that lists it. */
  extends: string | boolean;
  /** Globs of folders and files, and projects that are written in place. */
  projects: (string | Summary)[];
}

/** It does nothing outside that service's own runner. */
const IDLE_PLUGIN = /^codspeed/;

const NEEDS: Record<string, string[]> = {
  aliases: ['resolve.alias', 'test.alias', 'resolve.tsconfigPaths'],
  'set-up files': ['test.setupFiles', 'test.globalSetup'],
  'defined constants': ['define'],
  'variables of its own': ['test.env', 'test.provide'],
  'a browser': ['test.browser.enabled'],
  'a runner of its own': ['test.runner'],
  'its own way to find modules': [
    'resolve.conditions',
    'resolve.extensions',
    'resolve.mainFields',
    'ssr.resolve.conditions',
  ],
  'dependencies to compile': ['test.server.deps.inline', 'test.deps.inline', 'ssr.noExternal', 'assetsInclude'],
  'options for Node': ['test.execArgv', 'test.poolOptions.forks.execArgv', 'test.poolOptions.threads.execArgv'],
  'options for the compiler': [
    'jsx',
    'jsxFactory',
    'jsxInject',
    'jsxImportSource',
    'define',
    'tsconfigRaw',
    'keepNames',
    'decorator',
  ].flatMap((key) => [`esbuild.${key}`, `oxc.${key}`]),
};

const at = (config: unknown, path: string): unknown =>
  path.split('.').reduce((value, key) => (value as Record<string, unknown> | null)?.[key], config);

const isSet = (value: unknown): boolean =>
  typeof value === 'object' && value !== null && !(value instanceof RegExp)
    ? Object.keys(value).length > 0
    : Boolean(value);

const textAt = (config: unknown, ...paths: string[]): string | null =>
  paths.map((path) => at(config, path)).find((value) => typeof value === 'string') ?? null;

async function pluginsIn(value: unknown): Promise<unknown[]> {
  const settled = await value;
  if (Array.isArray(settled)) return (await Promise.all(settled.map(pluginsIn))).flat();
  return settled && !IDLE_PLUGIN.test(textAt(settled, 'name') ?? '') ? [settled] : [];
}

/** Takes whatever a configuration or a workspace file may export. */
export async function summarise(exported: unknown): Promise<Summary> {
  const given = await (typeof exported === 'function' ? exported({ command: 'serve', mode: 'benchmark' }) : exported);
  const config = Array.isArray(given) ? { test: { projects: given } } : given;
  const needs = Object.keys(NEEDS).filter((need) => NEEDS[need]?.some((path) => isSet(at(config, path))));
  if ((await pluginsIn(at(config, 'plugins'))).length > 0) needs.unshift('plugins');
  const environment = textAt(config, 'test.environment') ?? 'node';
  if (environment !== 'node') needs.push(`the environment ${environment}`);
  if (isSet(at(config, 'test.environmentMatchGlobs'))) needs.push('environments');
  const projects = [at(config, 'test.projects') ?? at(config, 'test.workspace') ?? []].flat();
  const include = at(config, 'test.benchmark.include');
  return {
    needs,
    hasGlobals: isSet(at(config, 'test.globals')),
    name: textAt(config, 'test.name', 'test.name.label'),
    root: textAt(config, 'test.dir', 'test.root', 'root') ?? '.',
    include: Array.isArray(include) ? include.map(String) : null,
    extends: textAt(config, 'extends') ?? isSet(at(config, 'extends')),
    projects: await Promise.all(projects.map((one) => (typeof one === 'string' ? one : summarise(one)))),
  };
}
