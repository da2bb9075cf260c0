import { LIMITS } from '@perfbot/command';
import { CONFIG_PATH } from '@perfbot/config';
import { codeBlock, inlineCode } from '@perfbot/report';
import type { Fleet } from '../jobs/fleet.js';
import { targetTable } from './targets.js';

const OPENING = `Nothing was run, because of \`${CONFIG_PATH}\` on the default branch.`;

export function badConfig(message: string): string {
  return `${OPENING}\n\n${codeBlock(message.slice(0, 2000))}`;
}

export function unreadableConfig(): string {
  return `${OPENING} It is too large, or it is not a plain file.`;
}

export function tooManyConfigTargets(): string {
  return `${OPENING} Its \`targets\` are too many: the limit is ${LIMITS.targets}.`;
}

export function unknownConfigTarget(word: string, fleet: Fleet): string {
  return `${OPENING} In its \`targets\`, ${inlineCode(word.slice(0, 100))} is not a target.\n\n${targetTable(fleet)}`;
}
