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
import { arePinsEqual, changedFirst, type FilePin, otherTools, type PinFiles, pinPaths, pinsOf } from './pins.js';
import { toolsOfTask } from './tools-of-task.js';
import { type SidePin, type Source, unmetPinFailure, unmetPinWarning } from './unmet-pins.js';

const MAX_PIN_FILE_BYTES = 16 * 1024 ** 2;

export interface SideToolchain {
  side: Side;
  toolchain: Toolchain;
  /** The official image that has taken the default's place. */
  image: string | null;
  pins: Map<Tool, FilePin[]>;
  /** For each tool whose pin can't be had, the version in its place. */
  substitutes: Record<string, string>;
}

/** Each side's toolchain, or why its pins can't be read. */
export async function provideToolchains(
  context: JobContext,
  dirOf: (index: number) => string,
): Promise<(SideToolchain | Failure)[]> {
  const { sides } = context.job.request;
  const ofTask = toolsOfTask(context.harness, context.task);
  const files: (PinFiles | Failure)[] = [];
  const readable: PinFiles[] = [];
  for (const [index, side] of sides.entries()) {
    const read = async (): Promise<PinFiles> => {
      const texts = await readPinFiles(context, side, dirOf(index), pinPaths(ofTask));
      try {
        for (const tool of ofTask.tools) pinsOf(tool, texts, ofTask.folders);
      } catch (error) {
        throw new JobFailure('build', [side], error);
      }
      readable.push(texts);
      return texts;
    };
    files.push(await read().catch(failureOf));
  }

  const tools = [...ofTask.tools, ...(ofTask.hasCommands ? otherTools(readable) : [])];
  const everywhere = new Map(tools.map((tool) => [tool, readable.map((texts) => pinsOf(tool, texts, ofTask.folders))]));
  const pinned = tools.filter((tool) => everywhere.get(tool)?.some((pins) => pins.length > 0));
  const inventories = new Map<string, Promise<Inventory>>();
  function inventoryOf(imageId: string): Promise<Inventory> {
    const taken = inventories.get(imageId) ?? takeInventory(context.using({ ...context.toolchain, imageId }), pinned);
    inventories.set(imageId, taken);
    return taken;
  }

  const provided: (SideToolchain | Failure)[] = [];
  for (const [index, side] of sides.entries()) {
    const texts = readable.find((one) => one === files[index]);
    if (!texts) {
      provided.push(files[index] as Failure);
      continue;
    }
    const pins = new Map(
      pinned.map((tool) => [tool, changedFirst(pinsOf(tool, texts, ofTask.folders), everywhere.get(tool) ?? [])]),
    );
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
    // A tool that the sandbox has in no version plays no part in the job.
    if (pin && !chosen && all.length > 0) substitutes[tool.name] = used?.version ?? 'none';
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

function sourceOf({ sandbox, isImageNamed }: JobContext): Source {
  return sandbox.kind === 'process' ? 'machine' : isImageNamed ? 'named image' : 'official image';
}

/** A pin that can't be had ends a comparison unless both sides have one version in its place. Then it is a warning. */
export function judgePins(context: JobContext, base: SideToolchain, head: SideToolchain): Failure | string[] {
  const warnings: string[] = [];
  for (const tool of head.pins.keys()) {
    const ofSide = ({ side, pins, substitutes }: SideToolchain): SidePin => ({
      side,
      pins: pins.get(tool) ?? [],
      substitute: substitutes[tool.name] ?? null,
    });
    const [before, after] = [ofSide(base), ofSide(head)];
    if (before.substitute === null && after.substitute === null) continue;
    if (before.substitute !== after.substitute || !arePinsEqual(before.pins, after.pins))
      return unmetPinFailure(tool, [before, after], sourceOf(context));
    warnings.push(...unmetPinWarning(tool, after, sourceOf(context)));
  }
  return warnings;
}
