import type { Snippet } from '@perfbot/results';
import type { HostEnvironment, PerfCapability } from '@perfbot/sandbox';

export interface PipelineSettings {
  /** Holds the build cache and the jobs' folders. A container engine must see it at the same path. */
  dataDir: string;
  /** Tells this pipeline's containers and folders from others', so that it can clear what a crash left. */
  owner: string;
  sandbox: { kind: 'process' } | { kind: 'docker'; socket: string; mayLackLimits?: boolean };
  /** This machine's variables. Git and plain processes get the few that they need. */
  hostEnv: HostEnvironment;
  images: Record<Exclude<Snippet['language'], 'typescript'>, string>;
  /** A runtime that the engine knows, in place of its default. */
  containerRuntime: string | null;
  /** `fenced`, or a network of the engine's. Measuring has none. */
  buildNetwork: string;
  /** What a fenced build may reach though it is private, each as `host` or `host:port`. */
  buildHosts: string[];
  /** A PEM file that builds trust. */
  caBundle: string | null;
  /** The addresses of these two may hold credentials, which only the fence's proxy sees. */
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
  /** For the images that it has pulled. */
  imageBytes: number;
  /** A build or a pulled image that goes unused for this long is removed. */
  cacheDays: number;
  limits: {
    memoryBytes: number;
    processes: number;
    /** For all of a job's files. */
    diskBytes: number;
    /** What must stay free on the disk. */
    spareBytes: number;
    /** For what one program prints. */
    outputBytes: number;
    buildSeconds: number;
    /** For loading the snippet, for a set-up, and for one call of a benchmark. */
    callSeconds: number;
    /** After this long, an undecided benchmark is `inconclusive`. `precise` multiplies it. */
    benchmarkSeconds: number;
    jobSeconds: number;
  };
}

const GIB = 1024 ** 3;

/** A build has no network of its own, and reaches only what the worker's proxy lets it. */
export const FENCED = 'fenced';

export const PIPELINE_DEFAULTS: Omit<PipelineSettings, 'dataDir' | 'owner' | 'sandbox' | 'hostEnv'> = {
  images: { javascript: 'node:22-bookworm', csharp: 'perfbot-dotnet' },
  containerRuntime: null,
  // Elsewhere the engine is in a virtual machine, which the proxy's socket doesn't reach into.
  buildNetwork: process.platform === 'linux' ? FENCED : 'default',
  buildHosts: [],
  caBundle: null,
  npmRegistry: null,
  nugetSource: null,
  submoduleHosts: ['github.com'],
  dataHosts: [],
  cores: null,
  profileCapability: null,
  cacheBytes: 20 * GIB,
  imageBytes: 20 * GIB,
  cacheDays: 30,
  limits: {
    memoryBytes: 4 * GIB,
    processes: 1024,
    diskBytes: 50 * GIB,
    spareBytes: GIB / 4,
    outputBytes: GIB,
    buildSeconds: 3600,
    callSeconds: 60,
    benchmarkSeconds: 30,
    jobSeconds: 4 * 3600,
  },
};
