// What a job says of a pin that can't be had.

import { type Failure, failureOf, type Side, StepError } from '@perfbot/contracts';
import type { Tool } from '@perfbot/harnesses';
import semver from 'semver';
import type { Toolchain } from './installations.js';
import { arePinsEqual, type FilePin } from './pins.js';

export interface SideToolchain {
  side: Side;
  toolchain: Toolchain;
  source: ToolchainSource;
  /** The official image that has taken the default's place. */
  image: string | null;
  pins: Map<Tool, FilePin[]>;
  /** For each tool whose pin can't be had, the version in its place. Empty where none was found. */
  substitutes: Record<string, string>;
}

interface SidePin {
  side: Side;
  pins: FilePin[];
  /** The version that it has in place of the pinned one. Null where the pin is met, or there is none. */
  substitute: string | null;
}

/** Where the toolchain comes from: this machine, an image that someone has named, or the official images. */
export type ToolchainSource = 'machine' | 'named image' | 'official image';

function remedy(tool: Tool, { version, tag }: FilePin, source: ToolchainSource): string {
  if (tool.installedAt) return `The log says why ${version} could not be installed.`;
  const isTooOld = tool.supported && semver.validRange(tag) && !semver.intersects(tag ?? '', tool.supported);
  if (isTooOld) return `perfbot needs version ${tool.supported?.replace('>=', '')} or later.`;
  if (source === 'machine') return 'Install what is missing, with a version manager such as mise or beside the others.';
  const image = source === 'official image' && tag && tool.images?.(tag)[0];
  return image ? `Pull the image ${image}, or name one that has it.` : 'Name an image that has every pinned version.';
}

function unmetPinWarning(tool: Tool, { pins: [pin], substitute }: SidePin, source: ToolchainSource): string[] {
  if (!pin || !substitute) return [];
  const wish = `${pin.file} pins ${tool.name} to ${pin.version}, which can't be had here`;
  return [`${wish}, so ${substitute} was used. ${remedy(tool, pin, source)}`];
}

/** Neither side is at fault by itself, so it names both. */
function unmetPinFailure(tool: Tool, pair: [SidePin, SidePin], source: ToolchainSource): Failure {
  const wishes = pair.map(({ side, pins: [pin] }) =>
    pin ? `${side.label} pins ${pin.version} in ${pin.file}` : `${side.label} pins none`,
  );
  const unmet = pair.flatMap(({ pins: [pin], substitute }) => (pin && substitute !== null ? [pin] : []));
  const lacking = [...new Set(unmet.map(({ version }) => version))].join(' and ');
  const remedies = [...new Set(unmet.map((pin) => remedy(tool, pin, source)))].join(' ');
  const message = `The sides need their own versions of ${tool.name}: ${wishes.join(', ')}, and ${lacking} can't be had here. ${remedies}`;
  return failureOf('prepare', [pair[0].side, pair[1].side], new StepError(message));
}

/** A pin that can't be had ends a comparison unless both sides have one version in its place. Then it is a warning. */
export function judgePins(base: SideToolchain, head: SideToolchain): Failure | string[] {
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
      return unmetPinFailure(tool, [before, after], head.source);
    warnings.push(...unmetPinWarning(tool, after, head.source));
  }
  return warnings;
}
