import * as v8 from 'node:v8';
import type { RequestOf } from '@perfbot/contracts/launch';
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
  /** A slice has a stretch for each call where hooks run between them. */
  const bytesOf = new Map<RequestOf<'slice'>, number>();
  let externalChange = 0;
  return {
    open(slice) {
      const profiler = new v8.GCProfiler();
      profiler.start();
      const start = heapSize();
      return () => {
        const end = heapSize();
        const collections = profiler.stop().statistics;
        const troughs = [start, ...collections.map(({ afterGC }) => afterGC.heapStatistics)];
        const peaks = [...collections.map(({ beforeGC }) => beforeGC.heapStatistics), end];
        let bytes = bytesOf.get(slice) ?? 0;
        for (const [index, peak] of peaks.entries()) {
          const trough = troughs[index] ?? peak;
          bytes += peak.usedHeapSize - trough.usedHeapSize;
          if (!slice.empty) externalChange += Math.abs(peak.externalMemory - trough.externalMemory);
        }
        bytesOf.set(slice, bytes);
      };
    },

    async finish() {
      if (externalChange > EXTERNAL_BYTES_OF_HARNESS) return { notes: [OFF_HEAP] };
      const perOperation: number[] = [];
      let operations = 0;
      for (const [{ count, empty }, bytes] of bytesOf) {
        // An empty slice follows each real one, and shows what the harness itself allocates.
        perOperation.push(empty ? (perOperation.pop() ?? 0) - bytes / count : bytes / count);
        if (!empty) operations += count;
      }
      // The median leaves out the code that V8 compiled in some slice.
      const median = perOperation.sort((a, b) => a - b)[(perOperation.length - 1) >> 1] ?? 0;
      return { usage: { allocated: Math.max(0, median * operations) } };
    },
  };
}
