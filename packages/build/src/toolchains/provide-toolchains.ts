// Gives each side the tools that it pins.

import { delimiter } from 'node:path';
import type { Plan } from '@perfbot/config';
import { caughtFailure, type Failure, type Side } from '@perfbot/contracts';
import type { Installation, Tool } from '@perfbot/harnesses';
import { type JobSandboxes, type PulledImages, plainImage } from '@perfbot/sandbox';
import semver from 'semver';
import type { GitRepository } from '../git/repository.js';
import type { SideFolder } from '../side-builder.js';
import { chooseInstallation, fingerprintOf, type Inventory, type Toolchain, takeInventory } from './installations.js';
import { type FilePin, otherTools, type PinFiles, pinsOfSides } from './pins.js';
import { readPinFiles } from './read-pin-files.js';
import { binOf } from './system/search-windows.js';
import { KNOWN_TOOLS, toolsOfTask } from './tools-of-task.js';
import type { SideToolchain, ToolchainSource } from './unmet-pins.js';

/** Where a job's toolchains can come from. */
export interface ToolchainSupply {
  source: ToolchainSource;
  /** For a side that pins nothing. */
  usual: Toolchain;
  images: PulledImages;
  sandboxes: JobSandboxes;
}

/** Each side's toolchain, or why its pins can't be read. */
export async function provideToolchains(
  plan: Plan,
  sides: SideFolder[],
  repository: GitRepository,
  supply: ToolchainSupply,
): Promise<(SideToolchain | Failure)[]> {
  const wanted = toolsOfTask(plan);
  const read: ({ files: PinFiles } | Failure)[] = [];
  for (const side of sides)
    read.push(await readPinFiles(repository, side, wanted).then((files) => ({ files }), caughtFailure));
  const files = read.flatMap((one) => ('files' in one ? [one.files] : []));
  const tools = [...wanted.tools, ...(wanted.hasCommands ? otherTools(files) : [])];
  const everywhere = new Map(tools.map((tool) => [tool, pinsOfSides(tool, files, wanted.folders, wanted.task)]));
  const pinned = tools.filter((tool) => everywhere.get(tool)?.some((pins) => pins.length > 0));
  const inventories = new Map<string, Promise<Inventory>>();
  function inventoryOf(imageId: string): Promise<Inventory> {
    const taken = inventories.get(imageId) ?? takeInventory(supply.sandboxes, repository.dir, imageId, pinned);
    inventories.set(imageId, taken);
    return taken;
  }

  async function provide(side: Side, own: PinFiles): Promise<SideToolchain> {
    const pins = new Map(pinned.map((tool) => [tool, everywhere.get(tool)?.[files.indexOf(own)] ?? []]));
    const image = await chooseImage(supply, wanted.main, pins, inventoryOf, repository);
    const imageId = image?.id ?? supply.usual.imageId;
    const assembled = assemble(supply, pins, imageId, await inventoryOf(imageId), repository.log.of(side));
    return { side, pins, source: supply.source, image: image?.name ?? null, ...assembled };
  }
  const provided: (SideToolchain | Failure)[] = [];
  for (const [index, one] of read.entries())
    provided.push('files' in one ? await provide((sides[index] as SideFolder).side, one.files) : one);
  return provided;
}

/** The official image that has the main tool as the side pins it, where the default image has not. */
async function chooseImage(
  { source, usual, images }: ToolchainSupply,
  tool: Tool | undefined,
  pins: Map<Tool, FilePin[]>,
  inventoryOf: (imageId: string) => Promise<Inventory>,
  { log, deadline }: GitRepository,
): Promise<{ name: string; id: string } | null> {
  const own = (tool && pins.get(tool)) ?? [];
  const tag = own[0]?.tag;
  if (!tool || !tag || source !== 'official image') return null;
  if (semver.validRange(tag) && !semver.intersects(tag, tool.supported ?? '*')) return null;
  const has = async (imageId: string): Promise<boolean> =>
    Boolean(chooseInstallation(tool, own, (await inventoryOf(imageId)).installed.get(tool) ?? []));
  if (await has(usual.imageId)) return null;
  for (const name of tool.images?.(tag) ?? []) {
    const image = await images.prepare(name, log.line, deadline.signal).catch((error) => log.line(error.message));
    deadline.signal.throwIfAborted();
    if (image && (await has(image.id))) return { name, id: image.id };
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
  const toolchain: Toolchain = { ...plainImage(imageId), path, installations: { ...usual.installations } };
  const substitutes: Record<string, string> = {};
  for (const [tool, all] of installed) {
    const own = pins.get(tool) ?? [];
    const [pin] = own;
    if (pin && tool.installedAt) toolchain.bins.unshift(tool.installedAt);
    if (pin) Object.assign(toolchain.env, tool.installedWith);
    const chosen = chooseInstallation(tool, own, all);
    const used: Installation | undefined =
      chosen ?? pin?.substitutes?.(all)[0] ?? all.find(({ isDefault }) => isDefault);
    // One that the sandbox has in no version plays no part in the job. An unknown one may go by another name.
    const isAbsent = all.length === 0 && KNOWN_TOOLS.includes(tool);
    if (pin && !chosen && !isAbsent) substitutes[tool.name] = used?.version ?? '';
    if (!used) continue;
    if (!used.isDefault || source === 'machine') toolchain.installations[tool.name] = fingerprintOf(used);
    if (!pin) continue;
    if (chosen) log(`Using ${tool.name} ${used.version}, as ${pin.file} pins ${pin.version}`);
    const bin = tool.binOf?.(used.home) ?? binOf(used.home);
    // A folder such as /usr/bin would hide other tools if it came first.
    if (!used.isDefault || !path.split(delimiter).includes(bin)) toolchain.bins.push(bin);
    Object.assign(toolchain.env, tool.variables?.(used, pin));
  }
  return { toolchain, substitutes };
}
