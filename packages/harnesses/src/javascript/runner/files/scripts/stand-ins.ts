// Leads each import of benchmark.js or tinybench to its stand-in, even one by a package or by a computed name.
import Module from 'node:module';
import { libraryOf } from '../libraries.js';
import type { ScriptSettings } from '../settings.js';
import { Benchmark } from './benchmark-js/stand-in.js';
import { compileLate } from './compile-late.js';
import * as tinybench from './tinybench.js';

interface CommonJsLoader {
  _load(specifier: string, ...rest: unknown[]): unknown;
  _extensions: Record<string, (module: NodeJS.Module, path: string) => void>;
}

const STAND_INS = { benchmark: Benchmark, tinybench };

export function provideStandIns(root: string, { hasImports }: ScriptSettings): void {
  const loader = Module as unknown as CommonJsLoader;
  const load = loader._load;
  loader._load = (specifier, ...rest) => {
    const library = libraryOf(specifier);
    return library ? STAND_INS[library] : load.call(loader, specifier, ...rest);
  };
  loader._extensions['.ts'] = (module, path) => {
    module.exports = module.require(compileLate(root, path, 'cjs'));
  };
  // The hooks take a thread of their own, which CommonJS is spared.
  if (hasImports) Module.register(new URL('import-hooks.js', import.meta.url), { data: root });
}
