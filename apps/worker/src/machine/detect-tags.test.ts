import { expect, test } from 'vitest';
import { detectTags } from './detect-tags.js';

const detect = (facts) =>
  detectTags({ architecture: 'arm64', platform: 'linux', cpuinfo: '', osRelease: '', firmware: '', ...facts }).join(
    ' ',
  );

test.each([
  ['VERSION_ID="24.04"\nID=ubuntu\nID_LIKE=debian', 'arm64 linux ubuntu2404'],
  ['ID=debian\nVERSION_ID="12"', 'arm64 linux debian12'],
  ['ID=alpine\nVERSION_ID=3.20.3', 'arm64 linux alpine320'],
  ['ID="rocky"\nVERSION_ID="9.4"', 'arm64 linux rocky9'],
  ['ID="amzn"\nVERSION_ID="2023"', 'arm64 linux amazonlinux2023'],
  ['ID=debian', 'arm64 linux'],
  ['ID=nixos\nVERSION_ID="24.05"', 'arm64 linux'],
])('the release of %j', (osRelease, tags) => {
  expect(detect({ osRelease })).toBe(tags);
});

test.each([
  ['Amazon EC2\n\nAmazon EC2\n', 'arm64 graviton4 linux aws'],
  ['Xen\n\nXen\n\n4.11.amazon\n', 'arm64 graviton4 linux aws'],
  ['Google\n\nGoogle Compute Engine\n', 'arm64 axion linux gcp'],
  ['Microsoft Corporation\n\n7783-7084-3265-9085-8269-3286-77\n', 'arm64 linux azure'],
  ['Microsoft Corporation\n\nVirtual Machine\n\n1234-5678\n', 'arm64 linux'],
  ['Google\n\nChromebook\n', 'arm64 linux'],
])('the cloud of %j', (firmware, tags) => {
  expect(detect({ firmware, cpuinfo: 'CPU implementer\t: 0x41\nCPU part\t: 0xd4f\n' })).toBe(tags);
});
