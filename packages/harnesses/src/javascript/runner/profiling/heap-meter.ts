import * as v8 from 'node:v8';
import type { Meter } from './meter.js';

const EXTERNAL_BYTES_OF_HARNESS = 64 * 1024;
const OFF_HEAP =
  "It allocates outside V8's heap, as buffers do. That can't be counted truly, so it has no allocated bytes.";

function heapSize(): { usedHeapSize: number; externalMemory: number } {
  const heap = v8.getHeapStatistics();
  return { usedHeapSize: heap.used_heap_size, externalMemory: heap.external_memory };
}

/** Between two collections the heap only grows, so what was allocated is the sum of those rises. */
export function createHeapMeter(): Meter {
  const perOperation: number[] = [];
  let [operations, externalChange] = [0, 0];
  return {
    open({ count, empty }) {
      const profiler = new v8.GCProfiler();
      profiler.start();
      const start = heapSize();
      return () => {
        const end = heapSize();
        const collections = profiler.stop().statistics;
        const troughs = [start, ...collections.map(({ afterGC }) => afterGC.heapStatistics)];
        const peaks = [...collections.map(({ beforeGC }) => beforeGC.heapStatistics), end];
        let bytes = 0;
        for (const [index, peak] of peaks.entries()) {
          const trough = troughs[index] ?? peak;
          bytes += peak.usedHeapSize - trough.usedHeapSize;
          if (!empty) externalChange += Math.abs(peak.externalMemory - trough.externalMemory);
        }
        // An empty slice follows each real one, and shows what the harness itself allocates.
        perOperation.push(empty ? (perOperation.pop() ?? 0) - bytes / count : bytes / count);
        if (!empty) operations += count;
      };
    },

    async finish() {
      if (externalChange > EXTERNAL_BYTES_OF_HARNESS) return { notes: [OFF_HEAP] };
      // The median leaves out the code that V8 compiled in some slice.
      const median = perOperation.sort((a, b) => a - b)[(perOperation.length - 1) >> 1] ?? 0;
      return { usage: { allocated: Math.max(0, median * operations) } };
    },
  };
}
