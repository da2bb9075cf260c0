import type { Box, Child } from '@perfbot/sandbox';

/** The same box, but it ends a program that prints without end. */
export function limitOutput(box: Box, maxBytes: number): Box {
  return {
    folders: box.folders,
    pin: (cores) => box.pin(cores),
    servesOutside: () => box.servesOutside(),
    coreWaits: () => box.coreWaits(),
    close: () => box.close(),
    async spawn(command, options) {
      let printed = 0;
      let child: Child | undefined;
      let ending: Promise<void> | undefined;
      const onOutput = (bytes: Buffer): void => {
        printed += bytes.length;
        if (printed <= maxBytes) options.onOutput(bytes);
        else ending ??= child?.kill().catch(() => {});
      };
      child = await box.spawn(command, { ...options, onOutput });
      return { ...child, exited: child.exited.then((exit) => (ending ? { ...exit, printedOver: maxBytes } : exit)) };
    },
  };
}
