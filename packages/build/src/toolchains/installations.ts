// Finds the versions of tools that a sandbox has. No file of a repository is in reach meanwhile.

import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import type { Installation, Tool } from '@perfbot/harnesses';
import { type JobSandboxes, plainImage, removeTree, type SandboxEnvironment } from '@perfbot/sandbox';
import semver from 'semver';
import type { FilePin } from './pins.js';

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

/** Prints a line for each: the tool's number, whether it is the default, its home and its description. */
function searchScript({ programs: [program], plugins, search }: Tool, index: number, isDefaultEnough: boolean): string {
  const homeOf = (path: string): string => `dirname "$(dirname "$(readlink -f "${path}")")"`;
  const homes = [
    ...(search?.homes ?? []),
    ...plugins.flatMap((plugin) => [
      `"\${ASDF_DATA_DIR:-$HOME/.asdf}"/installs/${plugin}/*`,
      `"\${MISE_DATA_DIR:-\${XDG_DATA_HOME:-$HOME/.local/share}/mise}"/installs/${plugin}/*`,
    ]),
  ];
  const describe = search?.describe ?? `"$home/bin/${program}" --version`;
  const first = `
    show() { home=$2; [ -d "$home" ] && said=$({ ${describe}; } 2>&1) && printf '${index}\\t%s\\t%s\\t%s\\n' "$1" "$home" "$(echo $said)" >&4; }
    if command -v ${program}; then show default "$(${search?.defaultHome ?? homeOf(`$(command -v ${program})`)})"; fi`;
  if (isDefaultEnough) return first;
  return `${first}
    for one in ${homes.join(' ')}; do show other "$one"; done
    echo "$PATH" | tr : '\\n' | while read -r bin; do [ ! -x "$bin/${program}" ] || show other "$(${homeOf(`$bin/${program}`)})"; done`;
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
  const searches = tools.flatMap((tool, index) => (tool.search ? searchScript(tool, index, isDefaultEnough) : []));
  const script = ['exec >/dev/null 2>&1', 'echo "$PATH" >&4', ...searches, 'true'].join('\n');

  const dir = await mkdtemp(join(parent, 'tools-'));
  const sandbox = await sandboxes.open({ dir, environment: plainImage(imageId), log: () => {} });
  const answer = await sandbox
    .forStep({ subject: 'Looking for toolchains' })
    .run({ command: ['sh', '-c', script], env: {} })
    .finally(() => sandbox.close().then(() => removeTree(dir)));

  const [path = '', ...lines] = answer.split('\n');
  const found = lines.flatMap((line) => {
    const [index, kind, home = '', description = ''] = line.split('\t');
    const version = semver.coerce(/\d+(\.\d+)+|(?<=")\d+/.exec(description)?.[0])?.version;
    return version ? [{ tool: tools[Number(index)], home, description, version, isDefault: kind === 'default' }] : [];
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
