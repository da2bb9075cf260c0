// Reads which versions of its tools a commit asks for.
import { posix } from 'node:path';
import { StepError } from '@perfbot/contracts';
import { type Pin, type Task, type Tool, versionPin } from '@perfbot/harnesses';
import { parse } from 'smol-toml';
import { KNOWN_TOOLS, type ToolsOfTask } from './tools-of-task.js';

/** A version manager's files, which pin any tool, in order of precedence. */
const MANAGER_FILES = [
  'mise.toml',
  '.mise.toml',
  'mise/config.toml',
  '.mise/config.toml',
  '.config/mise.toml',
  '.config/mise/config.toml',
  '.tool-versions',
];
const PLUGIN = /^\w[\w.-]*$/;

export interface FilePin extends Pin {
  file: string;
}

/** Texts by their paths. */
export type PinFiles = Record<string, string>;

/** The folders with all above them, the deepest first. */
function withParents(folders: string[]): string[] {
  const up = (folder: string): string[] =>
    folder === '.' || folder === '/' ? [] : [folder, ...up(posix.dirname(folder))];
  return [...new Set(folders.flatMap((folder) => up(posix.normalize(`${folder}/.`)))), '.'];
}

export function pinPaths({ tools, folders, task }: ToolsOfTask): string[] {
  const ofTools = tools.flatMap(({ pinFiles, required }) => [
    ...Object.keys(pinFiles),
    ...[required ?? []].flat().map(({ file }) => file),
  ]);
  const names = new Set([...ofTools, ...MANAGER_FILES]);
  const stated = withParents(folders).flatMap((folder) => [...names].map((name) => posix.join(folder, name)));
  return [...stated, ...tools.flatMap(({ implied }) => implied?.paths(task) ?? [])];
}

/** The first version of each plugin, which is the one that runs. */
function managedVersions(path: string, text: string): [plugin: string, version: string][] {
  if (!path.endsWith('.toml'))
    return [...text.replace(/#.*/g, '').matchAll(/^[ \t]*(\S+)[ \t]+(\S+)/gm)].map(([, plugin = '', version = '']) => [
      plugin,
      version,
    ]);
  const { tools = {} } = parse(text) as { tools?: Record<string, unknown> };
  return Object.entries(tools).map(([plugin, value]) => {
    const [first] = [value].flat();
    const version = typeof first === 'object' ? (first as { version?: string }).version : first;
    return [plugin.replace(/^core:/, ''), String(version ?? '').replace(/^prefix:/, '')];
  });
}

function reading<Value>(path: string, read: () => Value): Value | null {
  try {
    return read();
  } catch (error) {
    // The build says what is wrong with it, where it needs that file.
    if (path.endsWith('package.json')) return null;
    throw new StepError(`${path} can't be read, so the toolchain that it pins is unknown.`, (error as Error).message);
  }
}

/** Each pin of the tool, the one that takes precedence first. */
export function pinsOf(tool: Tool, files: PinFiles, folders: string[]): FilePin[] {
  const ofManager = (path: string) => (text: string) => {
    const version = managedVersions(path, text).find(([plugin]) => tool.plugins.includes(plugin))?.[1];
    return version ? (tool.pinOf ?? versionPin)(version) : null;
  };
  const readers = [...Object.entries(tool.pinFiles), ...MANAGER_FILES.map((name) => [name, ofManager(name)] as const)];
  for (const folder of tool.installedAt ? ['.'] : withParents(folders)) {
    const pins = readers.flatMap(([name, read]) => {
      const file = posix.join(folder, name);
      const text = files[file];
      const pin = text === undefined ? null : reading(file, () => read(text));
      return pin ? [{ ...pin, file }] : [];
    });
    if (pins.length > 0) return pins;
  }
  return [];
}

/** The tools that only a version manager's file names, such as Zig. */
export function otherTools(sides: PinFiles[]): Tool[] {
  const plugins = sides
    .flatMap((files) => Object.entries(files))
    .filter(([path]) => MANAGER_FILES.some((name) => `/${path}`.endsWith(`/${name}`)))
    .flatMap(([path, text]) => reading(path, () => managedVersions(path, text)) ?? [])
    .map(([plugin]) => plugin)
    .filter((plugin) => PLUGIN.test(plugin) && !KNOWN_TOOLS.some((tool) => tool.plugins.includes(plugin)));
  return [...new Set(plugins)].map((plugin) => ({
    name: plugin,
    programs: [plugin],
    plugins: [plugin],
    pinFiles: {},
    search: { homes: [], describe: `"$home/bin/${plugin}" --version 2>/dev/null || basename "$home"` },
  }));
}

/** Each side's pins of the tool, the one that must be met first. */
export function pinsOfSides(tool: Tool, sides: PinFiles[], folders: string[], task: Task): FilePin[][] {
  const stated = sides.map((files) => pinsOf(tool, files, folders));
  const last = sides.at(-1) ?? {};
  // A raised minimum is no change of toolchain, and must not be measured as one.
  for (const required of stated.every((pins) => pins.length === 0) ? [tool.required ?? []].flat() : []) {
    const file = withParents(folders)
      .map((folder) => posix.join(folder, required.file))
      .find((path) => last[path]);
    const pin = file && reading(file, () => required.read(last[file] ?? ''));
    if (pin) return sides.map(() => [{ ...pin, file }]);
  }
  const implied = sides.map((files) =>
    (tool.implied?.paths(task) ?? [])
      .flatMap((file) => {
        const pin = tool.implied?.read(files[file] ?? '');
        return pin ? [{ ...pin, file }] : [];
      })
      .slice(0, 1),
  );
  const differ = (all: FilePin[][]): boolean => all.some((pins) => !arePinsEqual(pins, all[0] ?? []));
  const counts = !differ(stated) && differ(implied.filter((pins) => pins.length > 0));
  const all = stated.map((pins, index) => [...(counts ? (implied[index] ?? []) : []), ...pins]);
  return all.map((pins) => changedFirst(pins, all));
}

/** Where a commit has several that disagree, one that the sides don't share leads, or its change would go unseen. */
function changedFirst(pins: FilePin[], sides: FilePin[][]): FilePin[] {
  const isShared = ({ version }: FilePin): boolean =>
    sides.every((side) => side.some((one) => one.version === version));
  return [...pins.filter((pin) => !isShared(pin)), ...pins.filter(isShared)];
}

export function arePinsEqual(some: FilePin[], others: FilePin[]): boolean {
  const versions = (pins: FilePin[]): string => [...new Set(pins.map(({ version }) => version))].sort().join('\n');
  return versions(some) === versions(others);
}
