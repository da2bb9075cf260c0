import { expect, test } from 'vitest';
import { parseRunners } from './runners.js';

test('lines are read as people type them', () => {
  expect(parseRunners(' -Linux_ARM : "ubuntu-24.04-arm" # hosted\r\n\r\n# ours\nx86_64_big: big-box')).toEqual([
    { tags: ['linux', 'arm64'], label: 'ubuntu-24.04-arm' },
    { tags: ['x64', 'big'], label: 'big-box' },
  ]);
});

test.each(['ubuntu-latest', 'x64:', 'x64_arm: both', 'x64: [self-hosted, big]', '# none'])('%s is refused', (text) => {
  expect(() => parseRunners(text)).toThrow('The input runners');
});
