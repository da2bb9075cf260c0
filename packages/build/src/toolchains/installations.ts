// Finds the versions of tools that a sandbox has. No file of a repository is in reach meanwhile.

import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import type { Installation, Tool } from '@perfbot/harnesses';
import { IS_WINDOWS, type JobSandboxes, plainImage, removeTree, type SandboxEnvironment } from '@perfbot/sandbox';
import semver from 'semver';
import type { FilePin } from './pins.js';
import { searchPosix } from './system/search-posix.js';
import { searchWindows } from './system/search-windows.js';

/** The programs with which a side is built and measured. */
export interface Toolchain extends SandboxEnvironment {
  /** By each tool's name, its home and version. An image's default ones need no entry. */
  installations: Record<string, string>;
}

export interface Inventory {
  path: string;
  /** The default first, and then the newest. */
  installed: Map<Tool, Installation[]>;
}

export const fingerprintOf = ({ home, description }: Installation): string => `${home} ${description}`;

/** An image's id stands for all that it holds. On the machine itself, the harness's tools can change between jobs. */
export async function defaultToolchain(
  sandboxes: JobSandboxes,
  dir: string,
  imageId: string,
  tools: Tool[],
): Promise<Toolchain> {
  const { installed } = await takeInventory(sandboxes, dir, imageId, sandboxes.areContainers ? [] : tools, true);
  const defaults = [...installed].flatMap(([{ name }, [first]]) => (first ? [[name, fingerprintOf(first)]] : []));
  return { ...plainImage(imageId), installations: Object.fromEntries(defaults) };
}

/** Its sandbox lies in a new folder under `parent`. */
export async function takeInventory(
  sandboxes: JobSandboxes,
  parent: string,
  imageId: string,
  tools: Tool[],
  isDefaultEnough = false,
): Promise<Inventory> {
  if (tools.length === 0) return { path: '', installed: new Map() };

  const dir = await mkdtemp(join(parent, 'tools-'));
  const sandbox = await sandboxes.open({ dir, environment: plainImage(imageId), log: () => {} });
  const step = sandbox.forStep({ subject: 'Looking for toolchains' });
  const { path, found: described } = await (IS_WINDOWS ? searchWindows : searchPosix)(
    step,
    tools,
    isDefaultEnough,
  ).finally(() => sandbox.close().then(() => removeTree(dir)));

  const found = described.flatMap((one) => {
    const version = semver.coerce(/\d+(\.\d+)+|(?<=")\d+/.exec(one.description)?.[0])?.version;
    return version ? [{ ...one, version }] : [];
  });
  const ofTool = (tool: Tool): Installation[] =>
    found
      .filter((one) => one.tool === tool)
      .sort((a, b) => Number(b.isDefault) - Number(a.isDefault) || semver.rcompare(a.version, b.version));
  return { path, installed: new Map(tools.map((tool) => [tool, ofTool(tool)])) };
}

/** One that meets the first pin, and as many of the others as can be met with it. */
export function chooseInstallation(
  tool: Tool,
  [first, ...others]: FilePin[],
  installed: Installation[],
): Installation | undefined {
  let fitting =
    first?.choose(installed.filter(({ version }) => semver.satisfies(version, tool.supported ?? '*'))) ?? [];
  for (const pin of others) {
    const both = pin.choose(fitting);
    if (both.length > 0) fitting = both;
  }
  return fitting[0];
}
