import { expect, test } from 'vitest';
import { checkTargetEnv } from './check-target-env.js';

const check = (env) => checkTargetEnv({ target: { tags: ['genoa'] }, env });

test("a mistake in a target's env is found with no machine, and what only a machine has is not looked for", async () => {
  await check({ PERFBOT_SANDBOX: 'docker', DOCKER_HOST: 'unix:///not/here.sock', PERFBOT_CA_BUNDLE: '/not/here.pem' });
  await expect(check({ PERFBOT_MEMORY_MB: '4G' })).rejects.toThrow(
    'env of genoa: PERFBOT_MEMORY_MB: expected a number',
  );
  await expect(check({ PERFBOT_SANDBOX: 'podman' })).rejects.toThrow('expected docker or process');
});
