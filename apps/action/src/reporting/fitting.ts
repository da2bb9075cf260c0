/** As many of the first paragraphs as take less than `maxBytes` together. */
export function fitting(paragraphs: string[], maxBytes: number): string[] {
  return paragraphs.filter((_, index) => Buffer.byteLength(paragraphs.slice(0, index + 1).join('\n\n')) < maxBytes);
}
