import { CPU_FAMILIES, MAKERS } from '@perfbot/command';
import { expect, test } from 'vitest';
import { cpuTags } from './cpu-tags.js';

const twice = (text) => `processor\t: 0\n${text}\npower management:\n\nprocessor\t: 1\n${text}\n`;
const x86 = (vendor, family, model, stepping, name) =>
  twice(
    `vendor_id\t: ${vendor}\ncpu family\t: ${family}\nmodel\t\t: ${model}\nmodel name\t: ${name}\nstepping\t: ${stepping}`,
  );
const intel = (model, stepping, name) => x86('GenuineIntel', 6, model, stepping, name);
const amd = (family, model, name) => x86('AuthenticAMD', family, model, 1, name);
const arm = (implementer, part) =>
  twice(`Features\t: fp asimd\nCPU implementer\t: ${implementer}\nCPU architecture: 8\nCPU part\t: ${part}`);

test.each([
  ['intel haswell', intel(63, 2, 'Intel(R) Xeon(R) CPU E5-2673 v3'), null],
  ['intel broadwell', intel(79, 1, 'Intel(R) Xeon(R) CPU E5-2686 v4'), 'aws'],
  ['intel skylake', intel(85, 4, 'Intel(R) Xeon(R) Platinum 8175M'), 'aws'],
  ['intel cascadelake', intel(85, 7, 'Intel(R) Xeon(R) Platinum 8272CL'), 'azure'],
  ['intel cooperlake', intel(85, 11, 'Intel(R) Xeon(R) Platinum 8380H'), null],
  ['intel icelake', intel(106, 6, 'Intel(R) Xeon(R) CPU @ 2.60GHz'), 'gcp'],
  ['intel sapphirerapids', intel(143, 8, 'Intel(R) Xeon(R) Platinum 8488C'), 'aws'],
  ['intel emeraldrapids', intel(207, 2, 'INTEL(R) XEON(R) PLATINUM 8573C'), 'azure'],
  ['intel graniterapids', intel(173, 1, 'Intel(R) Xeon(R) 6975P-C'), 'aws'],
  ['intel sierraforest', intel(175, 3, 'Intel(R) Xeon(R) 6780E'), null],
  ['intel', intel(183, 1, '13th Gen Intel(R) Core(TM) i9-13900K'), null],
  ['intel', x86('GenuineIntel', 15, 106, 1, 'Common KVM processor'), null],
  ['amd naples', amd(23, 1, 'AMD EPYC 7571'), 'aws'],
  ['amd rome', amd(23, 49, 'AMD EPYC 7R32'), 'aws'],
  ['amd milan', amd(25, 1, 'AMD EPYC 7763 64-Core Processor'), 'azure'],
  ['amd genoa', amd(25, 17, 'AMD EPYC 9V74 80-Core Processor'), 'azure'],
  ['amd bergamo', amd(25, 160, 'AMD EPYC 9754 128-Core Processor'), null],
  ['amd turin', amd(26, 2, 'AMD EPYC'), null],
  ['amd', amd(23, 1, 'AMD Ryzen 7 1800X Eight-Core Processor'), null],
  ['amd', amd(25, 97, 'AMD Ryzen 9 7950X 16-Core Processor'), null],
  ['graviton2', arm('0x41', '0xd0c'), 'aws'],
  ['graviton3', arm('0x41', '0xd40'), 'aws'],
  ['graviton4', arm('0x41', '0xd4f'), 'aws'],
  ['graviton5', arm('0x41', '0xd84'), 'aws'],
  ['axion', arm('0x41', '0xd4f'), 'gcp'],
  ['ampere', arm('0x41', '0xd0c'), 'hetzner'],
  ['ampereone', arm('0xc0', '0xac3'), null],
  ['cobalt100', arm('0x41', '0xd49'), 'azure'],
  ['cobalt100', arm('0x6d', '0xd49'), null],
  ['cobalt200', arm('0x41', '0xd84'), 'azure'],
  ['', arm('0x41', '0xd4f'), null],
  ['', arm('0x61', '0x022'), 'aws'],
  ['', '', null],
])('%j (case %#)', (expected, cpuinfo, cloud) => {
  const tags = cpuTags(cpuinfo, cloud);
  expect(tags.join(' ')).toBe(expected);
  expect([...MAKERS, ...CPU_FAMILIES]).toEqual(expect.arrayContaining(tags));
});
