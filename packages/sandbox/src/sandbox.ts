/** The folders that a sandbox sees. Its programs know them with `/` between names, on every system. */
export interface Folders {
  /** The side's checkout, and the working directory. */
  work: string;
  /** Temporary files. */
  scratch: string;
  /** The harness. Read-only in a container. */
  tools: string;
  /** A suite's data sets. Read-only in a container. */
  data: string;
}

/** Either makes the engine's system call filter allow `perf_event_open`. Engines before Docker 23 need the second. */
export const PERF_CAPABILITIES = ['PERFMON', 'SYS_ADMIN'] as const;
export type PerfCapability = (typeof PERF_CAPABILITIES)[number];

export interface SandboxSpec {
  /** An id from `SandboxBackend.prepare`. */
  image: string;
  folders: Folders;
  /** The engine's network, or `none`. */
  network: string;
  memoryBytes: number;
  processes: number;
  /** Without it, a container has none at all. */
  capability?: PerfCapability;
}

export interface Program {
  command: string[];
  env: Record<string, string>;
}

/** A sandbox as one step of a job sees it. Its files are untrusted, so only programs in there may read them. */
export interface StepSandbox {
  readonly folders: Folders;
  /** As a `Sandbox` has them, with those of the side's toolchain. */
  readonly hostVariables?: Record<string, string>;
  /** Puts a new file in the scratch folder, and returns its path in the sandbox. */
  write(name: string, text: string): Promise<string>;
  /** Resolves with what the program wrote to its channel. Rejects with a `StepError`. */
  run(program: Program): Promise<string>;
  /** As `run`, within the time limit of one call of a benchmark. `subject` starts the sentence that explains a failure. */
  call(subject: string, program: Program): Promise<string>;
}

export interface SpawnOptions {
  env: Record<string, string>;
  /** Standard output and error, together. */
  onOutput: (bytes: Buffer) => void;
  /** What the program writes to its channel: descriptor 4, or on Windows the pipe that PERFBOT_CHANNEL names. */
  onChannel: (bytes: Buffer) => void;
}

export interface Exit {
  status: number;
  outOfMemory: boolean;
  /** It was ended for printing more than this many bytes. */
  printedOver?: number;
}

export interface Child {
  /** Writes to the program's channel: descriptor 3, or that pipe. */
  send(text: string): void;
  readonly exited: Promise<Exit>;
  /** Ends the program and all that it started. */
  kill(): Promise<void>;
}

/** Where one side is built or measured. It runs one program at a time. */
export interface Sandbox {
  /** The folders' paths as programs in the sandbox see them. */
  readonly folders: Folders;
  /** What its programs inherit. Only plain processes have these. */
  readonly hostVariables?: Record<string, string>;
  spawn(command: string[], options: SpawnOptions): Promise<Child>;
  /** Keeps its programs on these cores, the running one too. False where the system can't. */
  pin(cores: number[]): Promise<boolean>;
  /** Whether its running program has a server that another sandbox could reach. */
  servesOutside(): Promise<boolean>;
  /** While a program runs: the nanoseconds so far in which others kept the sandbox from its cores. Null where that is unknown. */
  coreWaits(): number | null;
  close(): Promise<void>;
}

export interface Image {
  /** Changes when its content does. */
  id: string;
  /** As Node names it. */
  architecture: string;
  /** Its architecture is not the machine's. */
  isEmulated: boolean;
  bytes: number;
  /** It was not there before. */
  wasPulled: boolean;
}

/** Tells whether the engine has been up ever since this was made. */
export interface EngineWatch {
  isUnbroken(): Promise<boolean>;
  close(): void;
}

/** Opens sandboxes: containers, or plain processes. */
export interface SandboxBackend {
  readonly kind: 'docker' | 'process';
  /** Makes sure that the image is there. */
  prepare(image: string, log: (line: string) => void, signal: AbortSignal): Promise<Image>;
  /** False while a container uses it. */
  removeImage(image: string): Promise<boolean>;
  /** Rejects when the engine doesn't answer. */
  watch(): Promise<EngineWatch>;
  /** Lets sandboxes write to a folder that this process made. */
  grant(folder: string): Promise<void>;
  open(spec: SandboxSpec): Promise<Sandbox>;
  /** Removes the sandboxes that a crashed run of the same owner left. */
  reap(): Promise<void>;
}
