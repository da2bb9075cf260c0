type Cpu = Record<string, string | undefined>;

/** By model, in family 6. */
const INTEL_FAMILIES: Record<number, string> = {
  63: 'haswell',
  79: 'broadwell',
  86: 'broadwell',
  106: 'icelake',
  108: 'icelake',
  143: 'sapphirerapids',
  173: 'graniterapids',
  174: 'graniterapids',
  175: 'sierraforest',
  207: 'emeraldrapids',
};

/** Family, first model, last model. Desktop parts have other models, and get no family. */
const AMD_FAMILIES: [number, number, number, string][] = [
  [23, 0x01, 0x01, 'naples'],
  [23, 0x30, 0x3f, 'rome'],
  [25, 0x00, 0x01, 'milan'],
  [25, 0x10, 0x11, 'genoa'],
  [25, 0xa0, 0xaf, 'bergamo'],
  [26, 0x00, 0x02, 'turin'],
  [26, 0x10, 0x11, 'turin'],
];

const ARM = '0x41';
const AMPERE = '0xc0';
const MICROSOFT = '0x6d';

/** Several makers license each of Arm's cores, so only the cloud tells their chips apart. */
const NEOVERSE_FAMILIES: Record<string, Record<string, string>> = {
  '0xd0c': { aws: 'graviton2', azure: 'ampere', gcp: 'ampere', oci: 'ampere', hetzner: 'ampere' }, // N1
  '0xd40': { aws: 'graviton3' }, // V1
  '0xd49': { azure: 'cobalt100' }, // N2
  '0xd4f': { aws: 'graviton4', gcp: 'axion' }, // V2
  '0xd84': { aws: 'graviton5', azure: 'cobalt200' }, // V3
};

/** The maker's and the family's tags, as far as the text of `/proc/cpuinfo` tells them. */
export function cpuTags(cpuinfo: string, cloud: string | null): string[] {
  const cpu = firstProcessor(cpuinfo);
  return tagsOf(cpu, cloud).filter((tag) => tag !== undefined);
}

function firstProcessor(cpuinfo: string): Cpu {
  const fields = [...cpuinfo.matchAll(/^([^:\n]+?)[ \t]*:[ \t]*(.*)$/gm)];
  return Object.fromEntries(fields.reverse().map(([, name, value]) => [name, value?.trim()]));
}

function tagsOf(cpu: Cpu, cloud: string | null): (string | undefined)[] {
  const family = Number(cpu['cpu family']);
  const model = Number(cpu.model);
  switch (cpu.vendor_id) {
    case 'GenuineIntel':
      return ['intel', family === 6 ? intelFamily(model, Number(cpu.stepping)) : undefined];
    case 'AuthenticAMD': {
      const match = AMD_FAMILIES.find(([of, first, last]) => of === family && model >= first && model <= last);
      // The first Ryzens share their model with the servers' chips.
      return ['amd', /ryzen/i.test(cpu['model name'] ?? '') ? undefined : match?.[3]];
    }
    default:
      return [armFamily(cpu['CPU implementer'], cpu['CPU part'], cloud)];
  }
}

function intelFamily(model: number, stepping: number): string | undefined {
  if (model !== 85) return INTEL_FAMILIES[model];
  // Three generations share one model.
  if (stepping >= 10) return 'cooperlake';
  return stepping >= 5 ? 'cascadelake' : 'skylake';
}

function armFamily(
  implementer: string | undefined,
  part: string | undefined,
  cloud: string | null,
): string | undefined {
  if (implementer === AMPERE) return 'ampereone';
  if (implementer === MICROSOFT && part === '0xd49') return 'cobalt100';
  return implementer === ARM && part && cloud ? NEOVERSE_FAMILIES[part]?.[cloud] : undefined;
}
