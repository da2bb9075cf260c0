// Reads the runtime's CPU profile. The numbers are those of the fields in pprof's profile.proto.
import { gunzipSync } from 'node:zlib';

/** The benchmark's process writes the file. A second of samples comes nowhere near these. */
const MOST = { bytes: 8 * 1024 ** 2, stacks: 10_000, depth: 128, inlined: 16 };

export interface PprofSample {
  /** The outermost caller first, with inlined functions in their places. */
  functions: { name: string; file: string }[];
  count: number;
  labels: string[];
}

/** A protocol buffer's values, by field. */
type Message = Map<number, (number | Uint8Array)[]>;

function readNumber(bytes: Uint8Array, cursor: { at: number }): number {
  for (let value = 0, scale = 1; ; scale *= 128) {
    const byte = bytes[cursor.at++] ?? 0;
    value += (byte & 127) * scale;
    if (byte < 128) return value;
  }
}

/** A profile has only numbers, and fields with a length. */
function decode(bytes: Uint8Array): Message {
  const message: Message = new Map();
  for (const cursor = { at: 0 }; cursor.at < bytes.length; ) {
    const [key, number] = [readNumber(bytes, cursor), readNumber(bytes, cursor)];
    const values = message.get(key >> 3) ?? [];
    message.set(key >> 3, values);
    const hasLength = (key & 7) === 2;
    values.push(hasLength ? bytes.subarray(cursor.at, cursor.at + number) : number);
    if (hasLength) cursor.at += number;
  }
  return message;
}

const bytesOf = (message: Message, field: number): Uint8Array[] =>
  message.get(field)?.filter((value) => typeof value !== 'number') ?? [];

const messagesOf = (message: Message, field: number): Message[] => bytesOf(message, field).map(decode);

/** Packed or not. */
function numbersOf(message: Message, field: number): number[] {
  return (message.get(field) ?? []).flatMap((value) => {
    if (typeof value === 'number') return value;
    const numbers: number[] = [];
    for (const cursor = { at: 0 }; cursor.at < value.length; ) numbers.push(readNumber(value, cursor));
    return numbers;
  });
}

const numberOf = (message: Message, field: number): number => numbersOf(message, field)[0] ?? 0;

export function readPprof(file: Uint8Array): PprofSample[] {
  const profile = decode(gunzipSync(file, { maxOutputLength: MOST.bytes }));
  const strings = bytesOf(profile, 6).map((bytes) => Buffer.from(bytes).toString());
  const textOf = (message: Message, field: number): string => strings[numberOf(message, field)] ?? '';
  const byId = <Value>(field: number, read: (message: Message) => Value): Map<number, Value> =>
    new Map(messagesOf(profile, field).map((message) => [numberOf(message, 1), read(message)]));

  const functions = byId(5, (one) => ({ name: textOf(one, 2), file: textOf(one, 4) }));
  const locations = byId(4, (one) =>
    messagesOf(one, 4)
      .slice(0, MOST.inlined)
      .flatMap((line) => functions.get(numberOf(line, 1)) ?? []),
  );
  return messagesOf(profile, 2)
    .slice(0, MOST.stacks)
    .map((sample) => ({
      functions: numbersOf(sample, 1)
        .slice(0, MOST.depth)
        .flatMap((id) => locations.get(id) ?? [])
        .reverse(),
      count: numberOf(sample, 2),
      labels: messagesOf(sample, 3).map((label) => textOf(label, 1)),
    }));
}
