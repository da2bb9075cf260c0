// Gives each side the tools that it pins.

import { join } from 'node:path';
import type { Side } from '@perfbot/contracts';
import type { Installation, Tool } from '@perfbot/harnesses';
import semver from 'semver';
import type { BuildLog } from '../build-log.js';
import { chooseInstallation, fingerprintOf, type Inventory, type Toolchain } from './installations.js';
import { type FilePin, otherTools, type PinFiles, pinsOfSides } from './pins.js';
import { KNOWN_TOOLS, type ToolsOfTask } from './tools-of-task.js';
import type { SideToolchain, ToolchainSource } from './unmet-pins.js';

/** Where a job's toolchains can come from. */
export interface ToolchainSupply {
  source: ToolchainSource;
  /** For a side that pins nothing. */
  usual: Toolchain;
  /** The id of another image, which is pulled if need be. Null where it can't be had. */
  imageIdOf(name: string): Promise<string | null>;
  inventoryOf(imageId: string, tools: Tool[]): Promise<Inventory>;
}

export async function provideToolchains(
  sides: { side: Side; files: PinFiles }[],
  wanted: ToolsOfTask,
  supply: ToolchainSupply,
  log: BuildLog,
): Promise<SideToolchain[]> {
  const files = sides.map((one) => one.files);
  const tools = [...wanted.tools, ...(wanted.hasCommands ? otherTools(files) : [])];
  const everywhere = new Map(tools.map((tool) => [tool, pinsOfSides(tool, files, wanted.folders, wanted.task)]));
  const pinned = tools.filter((tool) => everywhere.get(tool)?.some((pins) => pins.length > 0));
  const inventories = new Map<string, Promise<Inventory>>();
  function inventoryOf(imageId: string): Promise<Inventory> {
    const taken = inventories.get(imageId) ?? supply.inventoryOf(imageId, pinned);
    inventories.set(imageId, taken);
    return taken;
  }

  const provided: SideToolchain[] = [];
  for (const [index, { side }] of sides.entries()) {
    const pins = new Map(pinned.map((tool) => [tool, everywhere.get(tool)?.[index] ?? []]));
    const image = await chooseImage({ ...supply, inventoryOf }, wanted.main, pins);
    const imageId = image?.id ?? supply.usual.imageId;
    const assembled = assemble(supply, pins, imageId, await inventoryOf(imageId), log.of(side));
    provided.push({ side, pins, source: supply.source, image: image?.name ?? null, ...assembled });
  }
  return provided;
}

/** The official image that has the main tool as the side pins it, where the default image has not. */
async function chooseImage(
  { source, usual, imageIdOf, inventoryOf }: ToolchainSupply,
  tool: Tool | undefined,
  pins: Map<Tool, FilePin[]>,
): Promise<{ name: string; id: string } | null> {
  const own = (tool && pins.get(tool)) ?? [];
  const tag = own[0]?.tag;
  if (!tool || !tag || source !== 'official image') return null;
  if (semver.validRange(tag) && !semver.intersects(tag, tool.supported ?? '*')) return null;
  const has = async (imageId: string): Promise<boolean> =>
    Boolean(chooseInstallation(tool, own, (await inventoryOf(imageId, [tool])).installed.get(tool) ?? []));
  if (await has(usual.imageId)) return null;
  for (const name of tool.images?.(tag) ?? []) {
    const id = await imageIdOf(name);
    if (id && (await has(id))) return { name, id };
  }
  return null;
}

function assemble(
  { source, usual }: ToolchainSupply,
  pins: Map<Tool, FilePin[]>,
  imageId: string,
  { path, installed }: Inventory,
  log: (line: string) => void,
): Pick<SideToolchain, 'toolchain' | 'substitutes'> {
  const toolchain: Toolchain = {
    imageId,
    installations: { ...usual.installations },
    bins: [],
    path,
    env: {},
  };
  const substitutes: Record<string, string> = {};
  for (const [tool, all] of installed) {
    const own = pins.get(tool) ?? [];
    const [pin] = own;
    if (pin && tool.installedAt) toolchain.bins.unshift(tool.installedAt);
    const chosen = chooseInstallation(tool, own, all);
    const used: Installation | undefined = chosen ?? all.find(({ isDefault }) => isDefault);
    // One that the sandbox has in no version plays no part in the job. An unknown one may go by another name.
    const isAbsent = all.length === 0 && KNOWN_TOOLS.includes(tool);
    if (pin && !chosen && !isAbsent) substitutes[tool.name] = used?.version ?? '';
    if (!used) continue;
    if (!used.isDefault || source === 'machine') toolchain.installations[tool.name] = fingerprintOf(used);
    if (!pin) continue;
    if (chosen) log(`Using ${tool.name} ${used.version}, as ${pin.file} pins ${pin.version}`);
    const bin = tool.binOf?.(used.home) ?? join(used.home, 'bin');
    // A folder such as /usr/bin would hide other tools if it came first.
    if (!used.isDefault || !path.split(':').includes(bin)) toolchain.bins.push(bin);
    Object.assign(toolchain.env, tool.variables?.(used, pin));
  }
  return { toolchain, substitutes };
}
