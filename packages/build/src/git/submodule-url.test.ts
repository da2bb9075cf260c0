import { expect, test } from 'vitest';
import { submoduleUrl } from './submodule-url.js';

const resolve = (written) => submoduleUrl(written, 'https://git.example/owner/app.git', ['mirror.example']);

test.each([
  ['../lib.git', 'https://git.example/owner/lib.git'],
  ['../../other/lib', 'https://git.example/other/lib'],
  ['git@git.example:owner/lib.git', 'https://git.example/owner/lib.git'],
  ['ssh://git@mirror.example:22/lib.git', 'https://mirror.example/lib.git'],
  ['git://mirror.example/lib', 'https://mirror.example/lib'],
])('%s is fetched from %s', (written, url) => {
  expect(resolve(written)).toBe(url);
});

test.each([
  '/srv/private.git',
  'file:///srv/private.git',
  'ext::sh',
  '--upload-pack=x',
  'http://mirror.example/lib',
  'https://git.example:8443/lib',
  'https://git.example@inside.example/lib',
])('%s is refused', (written) => {
  expect(() => resolve(written)).toThrow('PERFBOT_SUBMODULE_HOSTS');
});
