const HEADER_BYTES = 8;

/**
 * Splits an engine's multiplexed stream. Each frame has a stream number, three zeros and a big-endian length.
 * Payloads are passed on as they arrive, so a huge frame is never held in memory. Dockerode's `demuxStream` recurses for
 * each frame, and overflows the stack on a program that prints byte by byte.
 */
export function createDemultiplexer(onPayload: (stream: number, bytes: Buffer) => void): (chunk: Buffer) => void {
  let header = Buffer.alloc(0);
  let stream = 0;
  let remaining = 0;
  return (chunk) => {
    let rest = chunk;
    while (rest.length > 0) {
      const part = rest.subarray(0, remaining > 0 ? remaining : HEADER_BYTES - header.length);
      rest = rest.subarray(part.length);
      if (remaining > 0) {
        remaining -= part.length;
        onPayload(stream, part);
        continue;
      }
      header = Buffer.concat([header, part]);
      if (header.length === HEADER_BYTES) {
        stream = header.readUInt8(0);
        remaining = header.readUInt32BE(4);
        header = Buffer.alloc(0);
      }
    }
  };
}
