/** Files under a folder, by patterns for their names, with `*`, `?` and `[…]`. No link is followed. */
export interface FileChoice {
  /** The default is the checkout. */
  under?: string;
  names: string[];
  /** Files and folders to pass over. */
  skipped?: string[];
}

/** Work on a sandbox's files. A relative path is in its checkout. All reject with a `StepError`. */
export interface Files {
  /** Empty where there is no such file. */
  read(path: string): Promise<string>;
  /** As `read`, and it removes the file. */
  take(path: string): Promise<string>;
  /** For short texts, which fit in an argument. */
  write(path: string, text: string): Promise<void>;
  /** Makes `to` anew, as an empty folder, or as a copy of `from`. */
  makeFolder(to: string, from?: string): Promise<void>;
  move(from: string, to: string): Promise<void>;
  /** Moves what one folder has, and the other lacks, to that other. Names with a leading dot are left. */
  moveMissing(from: string, to: string): Promise<void>;
  /** As `moveMissing`, with links, and not for these names or for what holds `to`. */
  linkMissing(from: string, to: string, skipped: string[]): Promise<void>;
  /** Removes all else from the checkout. */
  keepOnly(name: string): Promise<void>;
  /** Their paths from `under`, in order. */
  find(choice: FileChoice): Promise<string[]>;
  /** The lines that match. The pattern must mean the same as an extended regular expression. */
  search(choice: FileChoice, pattern: RegExp): Promise<{ path: string; line: string }[]>;
  /** Whether `search` would find any. */
  contain(choice: FileChoice, pattern: RegExp): Promise<boolean>;
  /** The programs at a path of the checkout, which may have stars. */
  executables(pattern: string): Promise<string[]>;
}
