import { readSync, writeSync } from 'node:fs';
import { type PerformanceEntry, PerformanceObserver, performance } from 'node:perf_hooks';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Meter } from './meter.js';

const [TO_PERF, FROM_PERF] = [5, 6];
const acknowledgement = Buffer.alloc(5);

/** The kernel's accounts and V8's collections. It also switches perf's counters on and off, where there are any. */
export function createUsageMeter(switchesPerf: boolean): Meter {
  const usage = { userNs: 0, kernelNs: 0, pageFaults: 0, contextSwitches: 0, collections: 0, collectingNs: 0 };
  const stretches: [startMs: number, endMs: number][] = [];
  const collections: PerformanceEntry[][] = [];
  const observer = new PerformanceObserver((list) => collections.push(list.getEntries()));
  observer.observe({ type: 'gc' });

  function tellPerf(command: string): void {
    if (!switchesPerf) return;
    writeSync(TO_PERF, command);
    readSync(FROM_PERF, acknowledgement, 0, acknowledgement.length, null);
  }

  return {
    open() {
      const start = performance.now();
      tellPerf('enable\n');
      const before = process.resourceUsage();
      return () => {
        const after = process.resourceUsage();
        tellPerf('disable\n');
        stretches.push([start, performance.now()]);
        const rise = (name: keyof NodeJS.ResourceUsage): number => after[name] - before[name];
        usage.userNs += 1000 * rise('userCPUTime');
        usage.kernelNs += 1000 * rise('systemCPUTime');
        usage.pageFaults += rise('minorPageFault') + rise('majorPageFault');
        usage.contextSwitches += rise('voluntaryContextSwitches');
      };
    },

    async finish() {
      // Node tells of a collection in the next turn.
      await nextTurn();
      for (const { startTime, duration } of [...collections.flat(), ...observer.takeRecords()]) {
        if (!stretches.some(([start, end]) => start <= startTime && startTime <= end)) continue;
        usage.collections++;
        usage.collectingNs += duration * 1e6;
      }
      observer.disconnect();
      return { usage };
    },
  };
}
