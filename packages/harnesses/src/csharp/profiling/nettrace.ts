// The container in which .NET's EventPipe writes events: versions 4 and 5, as .NET Core 3.1 to .NET 10 write them.
const MAGIC = 'Nettrace\x14\0\0\0!FastSerialization.1';
const BEGIN_OBJECT = 5;

export interface TraceEvent {
  provider: string;
  id: number;
  thread: number;
  atNs: number;
  /** The innermost address first. */
  stack: number[];
  payload: Cursor;
}

/** Reads little-endian values in turn. Throws a RangeError past the end. */
export class Cursor {
  at = 0;

  constructor(private readonly buffer: Buffer) {}

  get isDone(): boolean {
    return this.at >= this.buffer.length;
  }

  bytes(count: number): Buffer {
    if (this.at + count > this.buffer.length) throw new RangeError('The trace is cut short.');
    this.at += count;
    return this.buffer.subarray(this.at - count, this.at);
  }

  /** Addresses and times fit in a double's 53 bits. */
  whole(size: 1 | 2 | 4 | 8): number {
    return size === 8 ? Number(this.bytes(8).readBigUInt64LE()) : this.bytes(size).readUIntLE(0, size);
  }

  varint(): bigint {
    let value = 0n;
    for (let shift = 0n; shift < 70n; shift += 7n) {
      const byte = this.whole(1);
      value |= BigInt(byte & 0x7f) << shift;
      if (byte < 0x80) break;
    }
    return value;
  }

  /** UTF-16, up to a zero. */
  text(): string {
    const start = this.at;
    while (this.whole(2) !== 0);
    return this.buffer.toString('utf16le', start, this.at - 2);
  }
}

interface Blob {
  metadata: number;
  thread: number;
  stack: number;
  ticks: bigint;
  size: number;
}

/** A header holds only the fields that differ from the last one's. */
function* blobsOf(block: Cursor): Generator<[Blob, Cursor]> {
  const headerSize = block.whole(2);
  if ((block.whole(2) & 1) === 0) throw new RangeError("The trace's headers are not compressed.");
  block.bytes(Math.max(0, headerSize - 4));
  const blob: Blob = { metadata: 0, thread: 0, stack: 0, ticks: 0n, size: 0 };
  while (!block.isDone) {
    const has = block.whole(1);
    if (has & 1) blob.metadata = Number(block.varint());
    // The sequence number, and the thread and processor that wrote the event.
    if (has & 2) for (let field = 0; field < 3; field++) block.varint();
    if (has & 4) blob.thread = Number(block.varint());
    if (has & 8) blob.stack = Number(block.varint());
    blob.ticks = BigInt.asUintN(64, blob.ticks + block.varint());
    // Two activity ids.
    block.bytes((has & 16 ? 16 : 0) + (has & 32 ? 16 : 0));
    if (has & 128) blob.size = Number(block.varint());
    yield [blob, new Cursor(block.bytes(blob.size))];
  }
}

function* objectsOf(file: Cursor): Generator<[type: string, content: Cursor]> {
  while (file.whole(1) === BEGIN_OBJECT) {
    // The type is an object too: two tags, two versions, its name and an end tag.
    file.bytes(10);
    const type = file.bytes(file.whole(4)).toString();
    file.bytes(1);
    const size = type === 'Trace' ? 48 : file.whole(4);
    if (type !== 'Trace') file.bytes(-file.at & 3);
    yield [type, new Cursor(file.bytes(size))];
    file.bytes(1);
  }
}

export function readNettrace(bytes: Buffer): { processId: number; events: TraceEvent[] } {
  if (bytes.toString('latin1', 0, MAGIC.length) !== MAGIC) throw new RangeError('The trace has an unknown format.');
  const file = new Cursor(bytes);
  file.bytes(MAGIC.length);
  const kinds = new Map<number, Pick<TraceEvent, 'provider' | 'id'>>();
  const stacks = new Map<number, number[]>();
  const events: TraceEvent[] = [];
  let [nsPerTick, pointerSize, processId] = [1, 8, 0];

  for (const [type, content] of objectsOf(file)) {
    if (type === 'Trace') {
      content.bytes(24);
      [nsPerTick, pointerSize, processId] = [1e9 / content.whole(8), content.whole(4), content.whole(4)];
    } else if (type === 'MetadataBlock') {
      for (const [, payload] of blobsOf(content))
        kinds.set(payload.whole(4), { provider: payload.text(), id: payload.whole(4) });
    } else if (type === 'StackBlock') {
      const [first, count] = [content.whole(4), content.whole(4)];
      for (let id = first; id < first + count; id++) {
        const [addresses, stack]: [Cursor, number[]] = [new Cursor(content.bytes(content.whole(4))), []];
        while (!addresses.isDone) stack.push(addresses.whole(pointerSize === 4 ? 4 : 8));
        stacks.set(id, stack);
      }
    } else if (type === 'EventBlock') {
      for (const [{ metadata, thread, stack, ticks }, payload] of blobsOf(content)) {
        const kind = kinds.get(metadata);
        if (kind)
          events.push({ ...kind, thread, atNs: Number(ticks) * nsPerTick, stack: stacks.get(stack) ?? [], payload });
      }
    }
  }
  return { processId, events };
}
