import type { Command } from './command.js';

export type { Action, Command, Language, Snippet } from './command.js';
export { LIMITS } from './limits.js';

export interface ParseOptions {
  /** The name after the `@`: `perfbot` by default. */
  name?: string;
  /** Tags that the operator has given to workers. */
  extraTags?: readonly string[];
}

export type ParsedComment =
  | { kind: 'none' }
  | { kind: 'command'; command: Command; line: string }
  | { kind: 'refusal'; error: string };

export declare function parseComment(body: string, options?: ParseOptions): ParsedComment;
export declare function applyRerun(previous: Command, next: Command): Command;
export declare function formatCommand(command: Command, name: string): string;
export declare function formatTarget(tags: readonly string[]): string;
export declare function isReleaseTag(tag: string): boolean;
export declare const ARCHITECTURES: readonly string[];
export declare const MAKERS: readonly string[];
export declare const SYSTEMS: readonly string[];
export declare const CPU_FAMILIES: readonly string[];
export declare const CLOUDS: readonly string[];
