// The helpers that most configurations import. The real ones load all of Vite, and may not be installed.
type Values = Record<string, unknown>;

const same = (config: unknown): unknown => config;
const isPlain = (value: unknown): value is Values => (value as object | null)?.constructor === Object;

export { same as defineConfig, same as defineProject, same as defineWorkspace };
export const defaultInclude = [];
export const defaultExclude = [];
export const coverageConfigDefaults = { exclude: [] };
export const configDefaults = { include: [], exclude: [], coverage: coverageConfigDefaults };

export function mergeConfig(first: unknown, second: unknown): unknown {
  if (first === undefined || second === undefined) return second ?? first;
  if (Array.isArray(first) || Array.isArray(second)) return [first, second].flat();
  if (!isPlain(first) || !isPlain(second)) return second;
  return Object.fromEntries(
    Object.keys({ ...first, ...second }).map((key) => [key, mergeConfig(first[key], second[key])]),
  );
}
