import { type FetchSettings, type NetworkSettings, PROXIED } from '@perfbot/build';
import { type DiskLimits, type PerfCapability, type SandboxLimits, SYSTEM } from '@perfbot/sandbox';

export interface PipelineSettings extends NetworkSettings, FetchSettings {
  /** Holds the build cache and the jobs' folders. A container engine must see it at the same path. */
  dataDir: string;
  /** Tells this pipeline's containers and folders from others', so that it can clear what a crash left. */
  owner: string;
  sandbox: { kind: 'process' } | { kind: 'docker'; socket: string; mayLackLimits?: boolean };
  /** By the id of a harness's image, those that replace the default. */
  images: Record<string, string>;
  /** A runtime that the engine knows, in place of its default. */
  containerRuntime: string | null;
  /** The cores to measure on. Null chooses the last ones, and with none nothing is pinned. */
  cores: number[] | null;
  /** Measures as a system with no scheduler's accounts must. */
  ignoresAccounts: boolean;
  /** Lets perf run in the containers of a profiling pass. No other container gets it. */
  profileCapability: PerfCapability | null;
  /** For the images that it has pulled. */
  imageBytes: number;
  /** A build or a pulled image that goes unused for this long is removed. */
  cacheDays: number;
  limits: SandboxLimits &
    DiskLimits & {
      /** After this long, an undecided benchmark is `inconclusive`. `precise` multiplies it. */
      benchmarkSeconds: number;
      jobSeconds: number;
    };
}

const GIB = 1024 ** 3;

export const PIPELINE_DEFAULTS: Omit<PipelineSettings, 'dataDir' | 'owner' | 'sandbox' | 'hostEnv'> = {
  images: {},
  containerRuntime: null,
  // Elsewhere the engine is in a virtual machine, which the proxy's socket doesn't reach into.
  buildNetwork: SYSTEM === 'Linux' ? PROXIED : 'default',
  buildHosts: [],
  caBundle: null,
  mirrors: {},
  submoduleHosts: ['github.com'],
  dataHosts: [],
  cores: null,
  ignoresAccounts: false,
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
