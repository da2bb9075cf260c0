// Gets GitHub's descriptions of its REST API and of its webhooks, to which the tests hold the playground and the bot.
// Their packages unpack to over 400 MB, so they stay out of the ordinary install and only one file of each is kept.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const run = promisify(execFile);
const cache = fileURLToPath(new URL('../../.cache/openapi/', import.meta.url));
const member = 'package/generated/api.github.com.json';

export const descriptions = {
  rest: { source: '@octokit/openapi@24.0.0', file: join(cache, 'rest-24.0.0.json') },
  webhooks: { source: '@octokit/openapi-webhooks@12.1.0', file: join(cache, 'webhooks-12.1.0.json') },
};

export async function ensureOpenApi() {
  for (const description of Object.values(descriptions)) {
    if (!existsSync(description.file)) await download(description);
  }
}

async function download({ source, file }) {
  await mkdir(cache, { recursive: true });
  // Beside the result, so that the file appears whole or not at all.
  const scratch = await mkdtemp(join(cache, 'download-'));
  try {
    await run('npm', ['pack', source, '--loglevel=error', '--pack-destination', scratch]);
    const [tarball] = await readdir(scratch);
    await run('tar', ['-xzf', tarball, member], { cwd: scratch });
    await rename(join(scratch, member), file);
  } catch (cause) {
    throw new Error(`Could not get ${source}: ${cause.stderr?.trim() || cause.message}`, { cause });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  await ensureOpenApi();
  console.log(`GitHub's OpenAPI descriptions are in ${cache}`);
}
