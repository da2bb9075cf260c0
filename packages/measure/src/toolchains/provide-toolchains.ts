// Gives each side the tools that it pins.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { decodeText } from '@perfbot/formats';
import type { Installation, Tool } from '@perfbot/harness';
import type { Failure, Side } from '@perfbot/results';
import semver from 'semver';
import { fetchSide } from '../building/fetch-side.js';
import { nameFor } from '../folders.js';
import { failureOf, type JobContext, JobFailure, type Toolchain } from '../job-context.js';
import { SideFiles } from '../side-files.js';
import { chooseInstallation, fingerprintOf, type Inventory, takeInventory } from './installations.js';
import { type FilePin, otherTools, type PinFiles, pinPaths, pinsOf, pinsOfSides } from './pins.js';
import { KNOWN_TOOLS, toolsOfTask } from './tools-of-task.js';
import { type SideToolchain, sourceOf } from './unmet-pins.js';

const MAX_PIN_FILE_BYTES = 16 * 1024 ** 2;

/** Each side's toolchain, or why its pins can't be read. */
export async function provideToolchains(
  context: JobContext,
  dirOf: (index: number) => string,
): Promise<(SideToolchain | Failure)[]> {
  const { sides } = context.job.request;
  const { task } = context;
  const ofTask = toolsOfTask(context.harness, task);
  const failures: (Failure | null)[] = [];
  const readable: PinFiles[] = [];
  async function read(side: Side, dir: string): Promise<null> {
    const files = await readPinFiles(context, side, dir, pinPaths(ofTask, task));
    try {
      for (const tool of ofTask.tools) pinsOf(tool, files, ofTask.folders);
    } catch (error) {
      throw new JobFailure('build', [side], error);
    }
    readable.push(files);
    return null;
  }
  for (const [index, side] of sides.entries()) failures.push(await read(side, dirOf(index)).catch(failureOf));

  const tools = [...ofTask.tools, ...(ofTask.hasCommands ? otherTools(readable) : [])];
  const everywhere = new Map(tools.map((tool) => [tool, pinsOfSides(tool, readable, ofTask.folders, task)]));
  const pinned = tools.filter((tool) => everywhere.get(tool)?.some((pins) => pins.length > 0));
  const inventories = new Map<string, Promise<Inventory>>();
  function inventoryOf(imageId: string): Promise<Inventory> {
    const taken = inventories.get(imageId) ?? takeInventory(context.using({ ...context.toolchain, imageId }), pinned);
    inventories.set(imageId, taken);
    return taken;
  }

  const provided: (SideToolchain | Failure)[] = [];
  for (const [index, side] of sides.entries()) {
    const failure = failures[index];
    if (failure) {
      provided.push(failure);
      continue;
    }
    const place = failures.slice(0, index).filter((one) => !one).length;
    const pins = new Map(pinned.map((tool) => [tool, everywhere.get(tool)?.[place] ?? []]));
    const image = await chooseImage(context, ofTask.main, pins, inventoryOf);
    const imageId = image?.id ?? context.toolchain.imageId;
    provided.push({
      side,
      pins,
      image: image?.name ?? null,
      ...assemble(context, side, pins, imageId, await inventoryOf(imageId)),
    });
  }
  return provided;
}

/** They are cached, so that a cached build needs no fetch. */
async function readPinFiles(context: JobContext, side: Side, dir: string, paths: string[]): Promise<PinFiles> {
  const { cache, job } = context;
  const folder = join(dir, 'pins');
  const key = nameFor(['pins', job.source.id, side.commit, paths]);
  await mkdir(dir, { recursive: true });
  if (await cache.restore(key, folder)) return JSON.parse(await readFile(join(folder, 'files.json'), 'utf8'));

  const checkout = new SideFiles(await fetchSide(context, side, dir));
  const texts: PinFiles = {};
  for (const path of paths) {
    const bytes = await checkout.read(path, MAX_PIN_FILE_BYTES);
    if (bytes) texts[path] = decodeText(bytes);
  }
  await mkdir(folder);
  await writeFile(join(folder, 'files.json'), JSON.stringify(texts));
  await cache.store(key, folder).catch(() => false);
  return texts;
}

/** The official image that has the main tool as the side pins it, where the default image has not. */
async function chooseImage(
  context: JobContext,
  tool: Tool | undefined,
  pins: Map<Tool, FilePin[]>,
  inventoryOf: (imageId: string) => Promise<Inventory>,
): Promise<{ name: string; id: string } | null> {
  const own = (tool && pins.get(tool)) ?? [];
  const tag = own[0]?.tag;
  if (!tool || !tag || sourceOf(context) !== 'official image') return null;
  if (semver.validRange(tag) && !semver.intersects(tag, tool.supported ?? '*')) return null;
  const has = async (imageId: string): Promise<boolean> =>
    Boolean(chooseInstallation(tool, own, (await inventoryOf(imageId)).installed.get(tool) ?? []));
  if (await has(context.toolchain.imageId)) return null;
  for (const name of tool.images?.(tag) ?? []) {
    const id = await context.prepareImage(name);
    if (id && (await has(id))) return { name, id };
  }
  return null;
}

function assemble(
  context: JobContext,
  side: Side,
  pins: Map<Tool, FilePin[]>,
  imageId: string,
  { path, installed }: Inventory,
): Pick<SideToolchain, 'toolchain' | 'substitutes'> {
  const toolchain: Toolchain = {
    imageId,
    installations: { ...context.toolchain.installations },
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
    if (!used.isDefault || context.sandbox.kind === 'process') toolchain.installations[tool.name] = fingerprintOf(used);
    if (!pin) continue;
    if (chosen) context.log.of(side)(`Using ${tool.name} ${used.version}, as ${pin.file} pins ${pin.version}`);
    const bin = tool.binOf?.(used.home) ?? join(used.home, 'bin');
    // A folder such as /usr/bin would hide other tools if it came first.
    if (!used.isDefault || !path.split(':').includes(bin)) toolchain.bins.push(bin);
    Object.assign(toolchain.env, tool.variables?.(used, pin));
  }
  return { toolchain, substitutes };
}
