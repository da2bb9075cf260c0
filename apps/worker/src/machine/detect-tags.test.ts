import { expect, test } from 'vitest';
import { detectTags } from './detect-tags.js';
import { describeMac, describeWindows } from './system/read-facts.js';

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

const registry = (values) =>
  Object.entries(values)
    .map(([name, value]) => `    ${name}    REG_SZ    ${value}\r\n`)
    .join('');

test.each([
  [
    { VendorIdentifier: 'AuthenticAMD', Identifier: 'AMD64 Family 25 Model 17 Stepping 1', BIOSVendor: 'Amazon EC2' },
    ['Windows Server 2025 Datacenter', '10.0.26100'],
    'x64 amd genoa windows windows2025 aws',
  ],
  [
    { Identifier: 'Intel64 Family 6 Model 85 Stepping 7', VendorIdentifier: 'GenuineIntel' },
    ['Windows 10 Pro', '10.0.22631'],
    'x64 intel cascadelake windows windows11',
  ],
  [{}, ['Windows 10 Pro', '10.0.19045'], 'x64 windows windows10'],
])('Windows with %j', (values, names, tags) => {
  expect(detect({ architecture: 'x64', platform: 'win32', ...describeWindows(registry(values), ...names) })).toBe(tags);
});

test.each([
  ['arm64', { brand_string: 'Apple M2' }, 'arm64 macos macos15'],
  [
    'x64',
    { vendor: 'GenuineIntel', brand_string: 'Intel(R) Core(TM) i7', family: 6, model: 158 },
    'x64 intel macos macos15',
  ],
  ['x64', { vendor: 'GenuineIntel', brand_string: 'VirtualApple @ 2.50GHz' }, 'x64 macos macos15'],
])('a Mac on %s with %j', (architecture, values, tags) => {
  const sysctl = Object.entries(values).map(([name, value]) => `machdep.cpu.${name}: ${value}\n`);
  expect(detect({ architecture, platform: 'darwin', ...describeMac(sysctl.join(''), '15.4.1\n') })).toBe(tags);
});
