/** How one kind of output makes untrusted text safe. All text from a report passes through one of these. */
export interface Quoting {
  /** A benchmark, a label or an image: shown character for character. */
  name(text: string): string;
  sentence(text: string): string;
}

export interface Fact {
  label: string;
  text: string;
}
