/** A function has no line, since that would differ between two commits. */
export interface Frame {
  name: string;
  file: string;
}

export interface StackSample {
  /** The outermost caller first. */
  frames: Frame[];
  /** On the system's monotonic clock. */
  atNs: number;
}

const MAX_NAME = 500;

export function frameOf(name: string, file: string): Frame {
  return { name: name.slice(0, MAX_NAME), file: file.slice(-MAX_NAME) };
}
