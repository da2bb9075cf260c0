import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { InputError } from '@perfbot/contracts';

/** GitHub gives the whole flow an hour. */
const PATIENCE_MS = 3600_000;

interface Flow {
  port: number;
  formUrl: string;
  manifestFor(redirectUrl: string): object;
  /** Returns where the browser goes next. */
  redeem(code: string): Promise<string>;
}

const escaped = (text: string): string => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** Serves the page that posts the manifest to GitHub, and waits for the browser to come back with a code. */
export async function throughBrowser({ port, formUrl, manifestFor, redeem }: Flow): Promise<string> {
  const server = createServer().listen(port, '127.0.0.1');
  await once(server, 'listening').catch((error) => {
    throw new InputError(`Can't use port ${port}: ${error.code}.`);
  });
  const own = (server.address() as AddressInfo).port;
  const [root, state] = [`http://127.0.0.1:${own}`, randomBytes(16).toString('hex')];
  const page = `<!doctype html><meta charset="utf-8"><meta name="color-scheme" content="light dark"><title>perfbot setup</title>
<h1>Create perfbot's GitHub App</h1>
<p>GitHub will ask you to confirm its name, and then where to install it.</p>
<form method="post" action="${escaped(`${formUrl}?state=${state}`)}">
<input type="hidden" name="manifest" value="${escaped(JSON.stringify(manifestFor(`${root}/created`)))}">
<button autofocus>Continue on GitHub</button></form>`;
  console.log(`Open ${root}/${state}\nFrom another machine, first run: ssh -L ${own}:127.0.0.1:${own} THIS-MACHINE`);

  let timer: NodeJS.Timeout | undefined;
  return new Promise<string>((resolve, reject) => {
    timer = setTimeout(reject, PATIENCE_MS, new InputError('No App was made within an hour. Run perfbot setup again.'));
    server.on('request', (request, response) => {
      const { pathname, searchParams } = new URL(`${root}${request.url?.startsWith('/') ? request.url : '/'}`);
      const code = pathname === '/created' && searchParams.get('state') === state ? searchParams.get('code') : null;
      if (pathname === `/${state}`) response.setHeader('content-type', 'text/html').end(page);
      else if (!code) response.writeHead(404).end('Open the address that perfbot setup has printed.');
      else {
        redeem(code).then(
          (location) => response.writeHead(303, { location }).end(() => resolve(location)),
          (error: Error) =>
            response
              .writeHead(502)
              .end('It failed. The terminal says why.', () => reject(new InputError(error.message))),
        );
      }
    });
  }).finally(() => {
    clearTimeout(timer);
    server.close().closeAllConnections();
  });
}
