// What a Cargo.toml says of its benchmarks.
import { posix } from 'node:path';
import { parse } from 'smol-toml';

export type Table = Record<string, unknown>;

export const MANIFEST = /(^|\/)Cargo\.toml$/;

const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
export const tableOf = (value: unknown): Table => (isTable(value) ? value : {});
export const tablesOf = (value: unknown): Table[] => (Array.isArray(value) ? value.filter(isTable) : []);
export const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
export const textsOf = (value: unknown): string[] =>
  Array.isArray(value) ? value.flatMap((one) => textOf(one) ?? []) : [];

/** Null for a template, or whatever else is no TOML. Cargo will say what is wrong with one that it needs. */
export function parseToml(text: string): Table | null {
  try {
    return parse(text);
  } catch {
    return null;
  }
}

export const packageNameOf = (manifest: Table): string | undefined => textOf(tableOf(manifest.package).name);

export const libraryPathOf = (folder: string, manifest: Table): string =>
  posix.join(folder, textOf(tableOf(manifest.lib).path) ?? 'src/lib.rs');

/** For every platform. Cargo once took these keys with an underscore too. */
export function dependencyTables(manifest: Table, ...kinds: ('' | 'dev-' | 'build-')[]): Table[] {
  const keys = kinds.flatMap((kind) => [...new Set([kind, kind.replace('-', '_')])].map((one) => `${one}dependencies`));
  const owners = [manifest, ...Object.values(tableOf(manifest.target)).map(tableOf)];
  return owners.flatMap((owner) => keys.map((key) => owner[key]).filter(isTable));
}

export interface BenchTarget {
  name: string;
  /** Of its root file, from the repository's root. */
  path: string;
  /** Libtest gives it its `main`. */
  hasLibtest: boolean;
  features: string[];
  /** `cargo bench` runs it unasked. */
  isOn: boolean;
  /** Its `[[bench]]`. */
  table: Table | null;
}

/** The declared ones, and those that Cargo finds in `benches`, among the files that exist. */
export function benchTargets(folder: string, manifest: Table, paths: ReadonlySet<string>): BenchTarget[] {
  const declared = tablesOf(manifest.bench).flatMap((table): BenchTarget[] => {
    const [name, own] = [textOf(table.name), textOf(table.path)];
    const places = own ? [own] : [`benches/${name}.rs`, `benches/${name}/main.rs`];
    const path = places.map((place) => posix.join(folder, place)).find((one) => paths.has(one));
    const features = textsOf(table['required-features']);
    return name && path
      ? [{ name, path, features, table, hasLibtest: table.harness !== false, isOn: table.bench !== false }]
      : [];
  });
  const { autobenches, edition = '2015' } = tableOf(manifest.package);
  if (!(autobenches ?? (edition !== '2015' || declared.length === 0))) return declared;
  const start = posix.join(folder, 'benches/');
  const found = [...paths].flatMap((path): BenchTarget[] => {
    const [, name] = (path.startsWith(start) && /^([^/.][^/]*?)(?:\/main)?\.rs$/.exec(path.slice(start.length))) || [];
    if (!name || declared.some((one) => one.name === name || one.path === path)) return [];
    return [{ name, path, features: [], table: null, hasLibtest: true, isOn: true }];
  });
  return [...declared, ...found];
}
