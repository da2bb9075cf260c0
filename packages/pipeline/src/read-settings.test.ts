import { expect, test } from 'vitest';
import { readPipelineSettings } from './read-settings.js';
import { PIPELINE_DEFAULTS } from './settings.js';

test('an empty variable leaves the default', () => {
  expect(readPipelineSettings({ PERFBOT_CACHE_MB: '', PERFBOT_NODE_IMAGE: '' })).toMatchObject(PIPELINE_DEFAULTS);
});

test("reads sizes, lists and each language's own variables", () => {
  const env = { PERFBOT_DISK_MB: '2', PERFBOT_DATA_HOSTS: 'A.example, b.example', PERFBOT_DOTNET_IMAGE: 'sdk' };
  const { limits, dataHosts, images, mirrors } = readPipelineSettings({
    ...env,
    PERFBOT_NPM_REGISTRY: 'http://m.example',
  });
  expect([limits.diskBytes, dataHosts]).toEqual([2 * 1024 ** 2, ['a.example', 'b.example']]);
  expect([images, mirrors]).toEqual([{ csharp: 'sdk' }, { npm: 'http://m.example' }]);
});

test('names every variable that is wrong', () => {
  const env = { PERFBOT_CACHE_MB: 'x', PERFBOT_BUILD_NETWORK: 'host', PERFBOT_NPM_REGISTRY: 'http://a:b@m.example' };
  expect(() => readPipelineSettings(env)).toThrow(
    /^PERFBOT_CACHE_MB: expected a number\nPERFBOT_NPM_REGISTRY: may hold/,
  );
});
