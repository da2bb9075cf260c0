import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { scratch, writeFiles } from './scene.js';

/** A package as a registry would serve it. */
export function tarball(files) {
  const dir = scratch();
  writeFiles(join(dir, 'package'), files);
  return execFileSync('tar', ['-cz', 'package'], { cwd: dir });
}

/** Its address, until the test ends. */
export async function serve(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** An npm registry with one package, `dep`, whose version is the name of its `from`. */
export async function startRegistry() {
  const tarballs = new Map();
  const integrityOf = (version) => `sha512-${createHash('sha512').update(tarballs.get(version)).digest('base64')}`;
  const registry = {
    afterListing: () => {},
    release(version) {
      const files = { 'package.json': { name: 'dep', version }, 'index.js': `exports.from = '${version}';` };
      tarballs.set(version, tarball(files));
    },
    lockFile: (version, dependencies) =>
      `${JSON.stringify({ lockfileVersion: 3, packages: { '': { dependencies }, 'node_modules/dep': { version, integrity: integrityOf(version) } } })}`,
    url: await serve(({ url }, response) => {
      const file = tarballs.get(/dep-(.+)\.tgz$/.exec(url)?.[1]);
      if (url !== '/dep') return response.writeHead(file ? 200 : 404).end(file);
      const versions = [...tarballs.keys()].map((version) => {
        const dist = { tarball: `${registry.url}/dep/-/dep-${version}.tgz`, integrity: integrityOf(version) };
        return [version, { name: 'dep', version, dist }];
      });
      const listing = {
        name: 'dep',
        'dist-tags': { latest: versions.at(-1)[0] },
        versions: Object.fromEntries(versions),
      };
      response
        .writeHead(200, { 'content-type': 'application/json', 'cache-control': 'no-store' })
        .end(JSON.stringify(listing));
      registry.afterListing();
    }),
  };
  registry.release('1.0.0');
  return registry;
}
