import type { Diagnosis, Forge } from '../forge.js';
import { StatusError } from './status-error.js';

export const OPEN_LINKS = "Whoever has the link of a private repository's run can read its log and zip.";

export type Note = (status: Diagnosis['status'], message: string) => void;

/** `suspects` are the settings to look at when a request fails. */
export async function diagnose(
  forge: Forge,
  suspects: { credentials: string; address: string },
  check: (note: Note) => Promise<void>,
): Promise<Diagnosis[]> {
  const found: Diagnosis[] = [];
  try {
    await check((status, message) => found.push({ status, message }));
    return [{ status: 'ok', message: `The bot writes as ${await forge.login()}.` }, ...found];
  } catch (error) {
    if (!(error instanceof StatusError)) throw error;
    const suspect = [401, 403].includes(error.status) ? suspects.credentials : suspects.address;
    return [{ status: 'failed', message: `${error.message}\nCheck ${suspect}.` }];
  }
}
