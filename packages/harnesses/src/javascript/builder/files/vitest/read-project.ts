// Takes from a project, as vitest has resolved it, what a launch must set up.
import picomatch from 'picomatch';
import type { VitestSettings } from '../../../runner/files/settings.js';
import { serverOf } from './vite-plugin.js';
import type { Project, Vitest } from './vitest-types.js';

const ENVIRONMENTS = ['node', 'jsdom', 'happy-dom'];
/** What CodSpeed's plugin adds serves only that service's own runner. */
const OF_CODSPEED = /[/\\]@codspeed[/\\]|^--interpreted-frames-native-stack$/;
const LOADER_FLAG = /^--(import|(experimental-)?loader|experimental-(strip|transform)-types)\b/;
const WATCHING_FLAG = /^--(inspect|prof|cpu-prof|heap-prof|perf-|diagnostic-dir)/;

export const environmentIn = (source: string): string | undefined =>
  /@(?:vitest|jest)-environment\s+([\w-]+)/.exec(source)?.[1];

export function environmentOf({ config }: Project, file: string, source: string): string {
  const matched = config.environmentMatchGlobs?.find(([glob]) => picomatch(glob)(file))?.[1];
  return environmentIn(source) ?? matched ?? config.environment ?? 'node';
}

/** Why slices won't do. It follows "because". */
export function needOf({ config }: Project, vitest: Vitest, environment: string): string | null {
  const isOwn = (path: string | undefined): boolean => path !== undefined && !OF_CODSPEED.test(path);
  if (config.browser?.enabled) return 'it runs in a browser';
  if (!ENVIRONMENTS.includes(environment)) return `it runs in the environment ${environment}`;
  if ([config.globalSetup, vitest.config.globalSetup].flat().some(isOwn)) return 'its configuration has a globalSetup';
  return isOwn(config.runner) ? 'its configuration has a runner of its own' : null;
}

export function flagsOf({ config }: Project): string[] {
  const flags = [...(config.execArgv ?? []), ...(config.poolOptions?.[config.pool ?? '']?.execArgv ?? [])];
  // Without Vite, a project needs a loader for what has now been compiled.
  const isLoader = (flag = ''): boolean => config.experimental?.viteModuleRunner === false && LOADER_FLAG.test(flag);
  const isOfLoader = (flag: string, index: number): boolean =>
    isLoader(flag) || (!flag.startsWith('-') && isLoader(flags[index - 1]));
  return flags.filter(
    (flag, index) => !WATCHING_FLAG.test(flag) && !OF_CODSPEED.test(flag) && !isOfLoader(flag, index),
  );
}

/** `before` is the environment from before the configuration ran. */
export function settingsOf(project: Project, environment: string, source: string, before: object): VitestSettings {
  const { config } = project;
  const changed = Object.entries(process.env).filter(([name, value]) => Reflect.get(before, name) !== value);
  const options = /@(?:vitest|jest)-environment-options\s+(\{.*\})/.exec(source)?.[1];
  return {
    env: { ...Object.fromEntries(changed), ...serverOf(project).config.env, ...config.env },
    defines: config.defines,
    definingScript: project._serializedDefines,
    provided: config.provide,
    fakeTimers: config.fakeTimers,
    dom:
      environment === 'jsdom' || environment === 'happy-dom'
        ? {
            name: environment,
            options: options
              ? { [environment === 'jsdom' ? 'jsdom' : 'happyDOM']: JSON.parse(options) }
              : (config.environmentOptions ?? {}),
          }
        : undefined,
  };
}
