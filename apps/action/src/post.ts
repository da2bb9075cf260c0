import { hidden, markerOf, withMarker } from '@perfbot/bot';
import type { ThreadWriter } from '@perfbot/forge';

/** Each cause has one comment, so a job that is run again edits what it wrote before. */
export async function postOnce(writer: ThreadWriter, thread: number, text: string, ...cause: unknown[]): Promise<void> {
  const marker = markerOf(...cause);
  const earlier = await writer.findComment(thread, hidden(marker), 0);
  if (earlier) await writer.editComment(earlier.id, withMarker(text, marker));
  else await writer.createComment(thread, withMarker(text, marker));
}
