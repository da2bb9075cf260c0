import type { Snippet } from '@perfbot/results';
import type { HostEnvironment, PerfCapability } from '@perfbot/sandbox';

export interface PipelineSettings {
  /** Holds the build cache and the jobs' folders. A container engine must see it at the same path. */
  dataDir: string;
  /** Tells this pipeline's containers and folders from others', so that it can clear what a crash left. */
  owner: string;
  sandbox: { kind: 'process' } | { kind: 'docker'; socket: string };
  /** This machine's variables. Git and plain processes get the few that they need. */
  hostEnv: HostEnvironment;
  images: Record<Exclude<Snippet['language'], 'typescript'>, string>;
  /** The engine's network for builds. Measuring has none. */
  buildNetwork: string;
  /** A PEM file that builds trust. */
  caBundle: string | null;
  npmRegistry: string | null;
  nugetSource: string | null;
  /** Where submodules may come from, beside the repository's own host. */
  submoduleHosts: string[];
  /** Hosts with private addresses from which data sets may come all the same. */
  dataHosts: string[];
  /** The cores to measure on. Null chooses the last ones. */
  cores: number[] | null;
  /** Lets perf run in the containers of a profiling pass. No other container gets it. */
  profileCapability: PerfCapability | null;
  cacheBytes: number;
  limits: {
    memoryBytes: number;
    processes: number;
    buildSeconds: number;
    /** For loading the snippet, for a set-up, and for one call of a benchmark. */
    callSeconds: number;
    /** After this long, an undecided benchmark is `inconclusive`. `precise` multiplies it. */
    benchmarkSeconds: number;
    jobSeconds: number;
  };
}

const GIB = 1024 ** 3;

export const PIPELINE_DEFAULTS: Omit<PipelineSettings, 'dataDir' | 'owner' | 'sandbox' | 'hostEnv'> = {
  images: { javascript: 'node:22-bookworm', csharp: 'perfbot-dotnet' },
  buildNetwork: 'default',
  caBundle: null,
  npmRegistry: null,
  nugetSource: null,
  submoduleHosts: ['github.com'],
  dataHosts: [],
  cores: null,
  profileCapability: null,
  cacheBytes: 20 * GIB,
  limits: {
    memoryBytes: 4 * GIB,
    processes: 1024,
    buildSeconds: 3600,
    callSeconds: 60,
    benchmarkSeconds: 30,
    jobSeconds: 4 * 3600,
  },
};
