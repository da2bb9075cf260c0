// Runs a compiled vitest configuration, in a process of its own because it may do anything, and prints its summary.
import { writeSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { summarise } from './config-summary.js';

Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env.NODE_ENV ?? 'test' });
const { default: exported } = await import(pathToFileURL(process.argv[2] ?? '').href);
writeSync(3, JSON.stringify(await summarise(exported)));
process.exit(0);
