import { listed } from '@perfbot/harnesses';
import type { Asked } from '../run-plan.js';

const MAX_LINKS = 3;

/** Says which of a thread's commands a `rerun` repeats. */
export function rerunNote({ url, repeats }: Asked): string[] {
  if (!repeats) return [];
  const [first, ...changers] = repeats.filter((one) => one !== url);
  const earlier = changers.slice(-MAX_LINKS).map((one) => `[this rerun](${one})`);
  const changes = [
    ...(changers.length > MAX_LINKS ? ['earlier reruns'] : []),
    ...earlier,
    ...(repeats.includes(url) ? ['your comment'] : []),
  ];
  const subject = first === undefined ? 'the suites that run by themselves here' : `[this command](${first})`;
  return [`It repeats ${subject}${changes.length > 0 ? `, as changed by ${listed(changes, 'and')}` : ''}.`];
}
