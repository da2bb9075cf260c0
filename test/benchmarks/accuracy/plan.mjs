// Which comparisons are made. Each is a new head against the base, by perfbot and then by each of its peers.
import { existsSync, readdirSync } from 'node:fs';

const groupIn = (folder) => new URL(`${folder}/group.mjs`, import.meta.url);
const folders = readdirSync(new URL('.', import.meta.url)).filter((name) => existsSync(groupIn(name)));

/** A folder's `group.mjs` exports its group under the folder's name, or nothing where its harness is missing. */
export const GROUPS = Object.fromEntries(
  (await Promise.all(folders.map(async (name) => [name, (await import(groupIn(name)))[name]]))).filter(
    ([, group]) => group,
  ),
);

const bothWays = (...sizes) => sizes.flatMap((size) => [size, -size]);
const unchanged = (count) => Array(count).fill(0);

/** `shared` changes go to every method. `more` are for perfbot alone, whose rare errors take many rows to count. */
const FULL = {
  javascript: {
    idle: { shared: [0, 0, 5, -5], more: [...unchanged(63), ...bothWays(2, 2, 10)], precise: bothWays(1) },
    busy: { shared: [0, 10, -10], more: [...unchanged(11), ...bothWays(2, 2, 5)] },
  },
  commands: {
    idle: { shared: [0, 0, ...bothWays(5, 10)], more: bothWays(1, 2) },
    busy: { shared: [0, 0, 10, -10] },
  },
  long: {
    idle: { shared: [0, 5, -5], more: [0, 5, -5] },
    busy: { shared: [0, 5, -5], more: [5, -5] },
  },
  services: {
    idle: { shared: [0, 5, -5], more: [0, 0, 5, -5] },
    busy: { shared: [0, 5, -5], more: [0, 0, 5, -5] },
  },
  csharp: {
    idle: { shared: [0, 5], more: [0, -5, 10, -10] },
    busy: { shared: [0, -10], more: [0, 10] },
  },
};

/** For every other group. */
const USUAL = {
  idle: { shared: [0, 5, -5], more: [...unchanged(12), 5, -5] },
  busy: { shared: [0, 5], more: [...unchanged(12), -5] },
};

const SHORT = {
  javascript: { names: ['arithmetic', 'strings', 'async'], idle: { shared: [0, 5] }, busy: { shared: [10] } },
  commands: { names: ['checksum'], idle: { shared: [0, -5] }, busy: { shared: [10] } },
  long: { names: ['parse'], idle: { shared: [5] } },
  csharp: { names: ['Kinds.Strings'], idle: { shared: [0] } },
};

/** Work of a few nanoseconds can't be repeated without changing what it is, so it is only compared with itself. */
const isPlantable = (name) => !/tiny$/i.test(name);

export function comparisonsOf(group, load, isShort) {
  const { names = GROUPS[group].names, [load]: plan = {} } = (isShort ? SHORT : FULL)[group] ?? (isShort ? {} : USUAL);
  const methods = {
    shared: ['perfbot', ...Object.keys(GROUPS[group].peers)],
    more: ['perfbot'],
    precise: ['perfbot -precise'],
  };
  return Object.entries(plan).flatMap(([kind, changes]) =>
    changes.map((change, index) => ({
      id: `${isShort ? 'short' : 'full'} ${group} ${load} ${kind} ${index}`,
      change,
      methods: methods[kind],
      names: names.filter((name) => change === 0 || isPlantable(name)),
    })),
  );
}
