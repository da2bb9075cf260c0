export const ARCHITECTURES: readonly string[] = ['x64', 'arm64'];
export const MAKERS: readonly string[] = ['intel', 'amd'];
export const SYSTEMS: readonly string[] = ['linux', 'windows', 'macos'];
export const CLOUDS: readonly string[] = ['aws', 'azure', 'gcp', 'oci', 'hetzner', 'helix'];

const INTEL_FAMILIES = [
  ...['haswell', 'broadwell', 'skylake', 'cascadelake', 'cooperlake', 'icelake'],
  ...['sapphirerapids', 'emeraldrapids', 'graniterapids', 'sierraforest'],
];
const AMD_FAMILIES = ['naples', 'rome', 'milan', 'genoa', 'bergamo', 'turin'];
const ARM_FAMILIES = [
  ...['graviton2', 'graviton3', 'graviton4', 'graviton5', 'cobalt100', 'cobalt200'],
  ...['ampere', 'ampereone', 'axion', 'grace'],
];
export const CPU_FAMILIES: readonly string[] = [...INTEL_FAMILIES, ...AMD_FAMILIES, ...ARM_FAMILIES];

const ALIASES = new Map([
  ['amd64', 'x64'],
  ['x86_64', 'x64'],
  ['arm', 'arm64'],
  ['aarch64', 'arm64'],
  ['win', 'windows'],
  ['osx', 'macos'],
  ['milano', 'milan'],
  ['sapphirelake', 'sapphirerapids'],
]);

const RELEASE = /^(ubuntu|debian|alpine|fedora|rhel|centos|rocky|alma|amazonlinux|azurelinux|windows|macos)\d{1,4}$/;

/** Every tag that is known by name rather than by pattern, in each of its spellings. */
export const TAG_SPELLINGS: readonly string[] = [
  ...ARCHITECTURES,
  ...MAKERS,
  ...SYSTEMS,
  ...CPU_FAMILIES,
  ...CLOUDS,
  ...ALIASES.keys(),
];

/** Whether the tag is a system's name and version, such as `ubuntu2404`, `debian12` or `alpine320`. */
export function isReleaseTag(tag: string): boolean {
  return RELEASE.test(tag);
}

/** The tag that a word in lower case stands for, if any. */
export function canonicalTag(word: string, extraTags: readonly string[]): string | undefined {
  const alias = ALIASES.get(word);
  if (alias) return alias;
  if (TAG_SPELLINGS.includes(word) || extraTags.includes(word)) return word;
  const release = word.replace(/(?<=\d)\.(?=\d)/, '').replace(/^ubuntu\d\d$/, '$&04');
  return isReleaseTag(release) ? release : undefined;
}

/** What a tag says about a machine. No machine has two tags that give one trait different values. */
export function traitsOf(tag: string): Record<string, string> {
  if (ARCHITECTURES.includes(tag)) return { architecture: tag };
  if (MAKERS.includes(tag)) return { architecture: 'x64', maker: tag };
  if (INTEL_FAMILIES.includes(tag)) return { architecture: 'x64', maker: 'intel', family: tag };
  if (AMD_FAMILIES.includes(tag)) return { architecture: 'x64', maker: 'amd', family: tag };
  if (ARM_FAMILIES.includes(tag)) return { architecture: 'arm64', family: tag };
  if (SYSTEMS.includes(tag)) return { system: tag };
  if (CLOUDS.includes(tag)) return { cloud: tag };
  if (isReleaseTag(tag)) return { system: SYSTEMS.find((system) => tag.startsWith(system)) ?? 'linux', release: tag };
  return {};
}
