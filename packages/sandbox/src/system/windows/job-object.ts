import { setTimeout as sleep } from 'node:timers/promises';
import { KILLED } from '../exit-status.js';
import * as kernel32 from './kernel32.js';

const ACCOUNTING = { kind: 1, bytes: 48, userTime: 0, kernelTime: 8, pageFaults: 32, activeProcesses: 40 };
const LIMITS = { kind: 9, bytes: 144, flags: 16, peakProcessMemory: 128 };
/** A crash would otherwise open a window, and wait for a click. */
const DIE_ON_UNHANDLED_EXCEPTION = 0x400;
const KILL_ON_JOB_CLOSE = 0x2000;
const SET_QUOTA_AND_TERMINATE = 0x101;
const ENDING_MS = 10_000;

/** A process and all that descend from it, of which none can leave. They end when this process does, however it does. */
export class JobObject {
  readonly #handle = kernel32.CreateJobObjectW(null, null);

  constructor() {
    const limits = Buffer.alloc(LIMITS.bytes);
    limits.writeUInt32LE(KILL_ON_JOB_CLOSE | DIE_ON_UNHANDLED_EXCEPTION, LIMITS.flags);
    kernel32.SetInformationJobObject(this.#handle, LIMITS.kind, limits, limits.length);
  }

  add(pid: number): void {
    const process = kernel32.OpenProcess(SET_QUOTA_AND_TERMINATE, 0, pid);
    try {
      kernel32.AssignProcessToJobObject(this.#handle, process);
    } finally {
      kernel32.CloseHandle(process);
    }
  }

  /** The memory is the most that any one process had committed. */
  usage(): { cpuNs: number; pageFaults: number; peakBytes: number } {
    const accounts = this.#query(ACCOUNTING);
    const ticks = accounts.readBigInt64LE(ACCOUNTING.userTime) + accounts.readBigInt64LE(ACCOUNTING.kernelTime);
    return {
      cpuNs: Number(ticks) * 100,
      pageFaults: accounts.readUInt32LE(ACCOUNTING.pageFaults),
      peakBytes: Number(this.#query(LIMITS).readBigUInt64LE(LIMITS.peakProcessMemory)),
    };
  }

  /** Whether all have ended, or do within that time. */
  async isEmptyWithin(milliseconds: number): Promise<boolean> {
    const deadline = performance.now() + milliseconds;
    while (this.#query(ACCOUNTING).readUInt32LE(ACCOUNTING.activeProcesses) > 0) {
      if (performance.now() >= deadline) return false;
      await sleep(1);
    }
    return true;
  }

  /** Ends them all, and waits until they have let go of their files and ports. It is the last call. */
  async end(): Promise<void> {
    kernel32.TerminateJobObject(this.#handle, KILLED);
    await this.isEmptyWithin(ENDING_MS);
    kernel32.CloseHandle(this.#handle);
  }

  #query({ kind, bytes }: { kind: number; bytes: number }): Buffer {
    const information = Buffer.alloc(bytes);
    kernel32.QueryInformationJobObject(this.#handle, kind, information, bytes, null);
    return information;
  }
}
