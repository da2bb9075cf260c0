import { createHash } from 'node:crypto';
import { MAX_BODY_BYTES } from '@perfbot/forge';

/** What a message may hold, with room left for its marker. */
export const MAX_TEXT_BYTES = MAX_BODY_BYTES - 100;

/** Readers don't see the marker. By it, the bot finds out whether a write that got no answer took effect. */
export function withMarker(text: string, marker: string): string {
  return `${text.trimEnd()}\n\n${hidden(marker)}`;
}

export function hidden(marker: string): string {
  return `<!-- perfbot ${marker} -->`;
}

/** With a person's token, only this tells the bot's own texts from that person's. */
export function hasMarker(text: string): boolean {
  return /<!-- perfbot [\da-f-]{36} -->$/.test(text.trimEnd().slice(-100));
}

/** The same cause always gets the same one. */
export function markerOf(...cause: unknown[]): string {
  const hex = createHash('sha256').update(JSON.stringify(cause)).digest('hex');
  return hex.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
}
