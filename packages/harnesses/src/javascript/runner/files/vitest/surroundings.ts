// Sets up what vitest's worker has in place before it loads a file.
import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runInThisContext } from 'node:vm';
import { VITEST_WORKER_NAMES, type VitestSettings } from '../settings.js';
import { anything } from './anything.js';

export interface Surroundings {
  /** For `import.meta`. */
  meta: object;
  /** `expect`, `vi` and the like. */
  worker: Record<string, unknown>;
}

const WORKER_STATE = '__vitest_worker__';

function unavailable(name: string): unknown {
  const refuse = (): never => {
    throw new Error(`vitest's ${name} needs vitest to be installed, and to be imported by name`);
  };
  return new Proxy(() => {}, { get: refuse, apply: refuse });
}

function setVariables({ scriptEnv, env: own = {} }: VitestSettings): object {
  const variables = { TEST: 'true', VITEST: 'true', NODE_ENV: 'test', MODE: 'benchmark', BASE_URL: '/' };
  const { DEV: _, PROD: __, SSR: ___, ...given } = own;
  Object.assign(process.env, { ...variables, ...scriptEnv, ...process.env, ...given });
  const isProduction = process.env.NODE_ENV === 'production';
  return { ...process.env, DEV: !isProduction, PROD: isProduction };
}

export async function setUpSurroundings(settings: VitestSettings, root: string, path: string): Promise<Surroundings> {
  const { installed, usesWorker, defines, definingScript, dom } = settings;
  const env = { ...setVariables(settings), SSR: !dom };
  const folder = installed && realpathSync(resolve(root, installed));
  const load = (...names: string[]) =>
    import(pathToFileURL(names.map((name) => join(folder ?? '', 'dist', name)).find(existsSync) ?? '').href);

  // Where files are listed together, an earlier one has made the DOM.
  if (dom && !(WORKER_STATE in globalThis)) {
    const { builtinEnvironments } = await load('runtime.js', 'environments.js');
    await builtinEnvironments[dom.name].setup(globalThis, dom.options);
  }
  // All that the real `expect` and `vi` read. A package may import them too.
  const state = {
    config: { fakeTimers: settings.fakeTimers, snapshotOptions: {} },
    environment: { name: dom?.name ?? 'node' },
    metaEnv: env,
    providedContext: settings.provided ?? {},
    filepath: resolve(root, path),
  };
  Object.defineProperty(globalThis, WORKER_STATE, { value: state, configurable: true });
  Object.assign(globalThis, defines);
  const meta = { ...(definingScript && runInThisContext(`(() => {\n${definingScript}\n})()`)), env };

  const real = folder && usesWorker ? await load('index.js') : {};
  const standInFor = (name: string): unknown =>
    !folder && ['expect', 'assert'].includes(name) ? anything : unavailable(name);
  return {
    meta,
    worker: Object.fromEntries(VITEST_WORKER_NAMES.map((name) => [name, real[name] ?? standInFor(name)])),
  };
}
