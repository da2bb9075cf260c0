// What perfbot uses of vitest and Vite. Where two members are optional, each version has one of them.

export interface ViteServer {
  config: { plugins: VitePlugin[]; env: Record<string, unknown>; cacheDir: string };
  environments?: Record<string, { plugins: VitePlugin[] }>;
  pluginContainer: {
    resolveId(id: string, importer: string, options: object): Promise<{ id: string; external?: unknown } | null>;
    load(id: string, options: object): Promise<string | { code?: string; map?: object; moduleType?: string } | null>;
    transform(code: string, id: string, options: object): Promise<{ code: string; map?: SourceMap | null } | null>;
  };
}

export interface VitePlugin {
  name: string;
  transform?: unknown;
}

export interface SourceMap {
  mappings: string;
  sources?: string[];
}

interface Resolver {
  shouldExternalize(id: string): Promise<unknown>;
}

export interface Project {
  config: {
    root: string;
    globals?: boolean;
    environment?: string;
    environmentOptions?: object;
    environmentMatchGlobs?: [string, string][];
    setupFiles: string[];
    globalSetup?: string | string[];
    runner?: string;
    browser?: { enabled?: boolean };
    env?: Record<string, unknown>;
    defines?: Record<string, unknown>;
    provide?: Record<string, unknown>;
    fakeTimers?: object;
    execArgv?: string[];
    poolOptions?: Record<string, { execArgv?: string[] } | undefined>;
    pool?: string;
    experimental?: { viteModuleRunner?: boolean };
    benchmark?: { provider?: string };
  };
  vite?: ViteServer;
  server?: ViteServer;
  _resolver?: Resolver;
  vitenode?: Resolver;
  _serializedDefines?: string;
}

/** A file in a project. Up to vitest 3 it is a pair of the two. */
export interface Specification {
  project: Project;
  moduleId: string;
  0?: Project;
  1?: string;
}

/** A file, a group, a test or a benchmark. */
export interface Task {
  name: string;
  mode: string;
  tasks?: Task[];
  meta?: { benchmark?: boolean };
  result?: { state: string; errors?: { stack?: string }[]; benchmark?: { median?: number; mean?: number } };
  /** From vitest 5. */
  benchmarks?: { tasks: { name: string; fromStore?: boolean; latency: { p50: number; mean: number } }[] }[];
}

export interface Vitest {
  config: Project['config'];
  projects: Project[];
  globTestSpecifications?(): Promise<Specification[]>;
  globTestFiles?(): Promise<Specification[]>;
  start(filters: string[]): Promise<unknown>;
  close(): Promise<void>;
  state: { getFiles(): Task[] };
}
