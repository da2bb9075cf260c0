import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { openWithKit } from './building/kit.js';
import type { JobContext } from './job-context.js';

/** Lets the harness refuse the request before anything is fetched or built, so that a typo fails in seconds. */
export async function checkEarly(context: JobContext): Promise<void> {
  const check = context.harness.checkFor(context.task);
  if (!check) return;
  await context.step('compile', [], async () => {
    const dir = join(context.dir, 'check');
    await mkdir(join(dir, 'work'), { recursive: true });
    await context.sandbox.grant(join(dir, 'work'));
    const { box, workbench } = await openWithKit(context, dir);
    try {
      const seconds = context.settings.limits.buildSeconds;
      await check(
        workbench({ subject: 'Checking the snippet', seconds, env: {}, log: (line) => context.log.line(line) }),
      );
    } finally {
      await box.close();
    }
  });
}
