import { fileURLToPath } from 'node:url';
import { frameOf } from '@perfbot/contracts';
import { z } from 'zod';
import type { ServerSampler } from '../../language.js';
import { readV8Profile } from './v8-profile.js';

const PRELOAD = 'server-preload.mjs';

const fileSchema = z.object({ cpuNs: z.number(), profile: z.unknown() });

export const serverSampler: ServerSampler = {
  name: 'v8',
  files: { [PRELOAD]: fileURLToPath(new URL('../../../dist/javascript/profiling/server-preload.js', import.meta.url)) },

  variables: (folder, tools, { NODE_OPTIONS = '' }) => ({
    NODE_OPTIONS: `${NODE_OPTIONS} --import ${JSON.stringify(`${tools}/${PRELOAD}`)}`,
    PERFBOT_PROFILE_FOLDER: folder,
  }),

  read(text, checkout) {
    const { cpuNs, profile } = fileSchema.parse(JSON.parse(text));
    const inCheckout = (file: string): string => file.replace(/^file:\/\//, '').replace(`${checkout}/`, '');
    const samples = readV8Profile(profile)
      .filter(({ frames }) => !frames.some(({ name, file }) => name === '(idle)' || file.endsWith(PRELOAD)))
      .map(({ atNs, frames }) => ({ atNs, frames: frames.map(({ name, file }) => frameOf(name, inCheckout(file))) }));
    return { cpuNs, samples };
  },
};
