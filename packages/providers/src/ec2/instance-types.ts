/** By CPU family. Each has at least four virtual CPUs and 15 GiB, and is sold with no other CPU. */
export const INSTANCE_TYPES: Record<string, string> = {
  haswell: 'c4.2xlarge',
  broadwell: 'r4.xlarge',
  skylake: 'z1d.xlarge',
  cascadelake: 'm5zn.xlarge',
  icelake: 'm6i.xlarge',
  sapphirerapids: 'm7i.xlarge',
  emeraldrapids: 'i7i.xlarge',
  graniterapids: 'm8i.xlarge',
  naples: 'm5a.xlarge',
  rome: 'c5a.2xlarge',
  milan: 'm6a.xlarge',
  genoa: 'm7a.xlarge',
  turin: 'm8a.xlarge',
  graviton2: 'm6g.xlarge',
  graviton3: 'm7g.xlarge',
  graviton4: 'm8g.xlarge',
  graviton5: 'm9g.xlarge',
};

/** For a target that names only a maker or an architecture. */
export const USUAL_FAMILIES: Record<string, string> = {
  x64: 'sapphirerapids',
  intel: 'sapphirerapids',
  amd: 'genoa',
  arm64: 'graviton4',
};
