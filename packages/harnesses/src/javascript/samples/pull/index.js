export function unique(words) {
  return [...new Set(words)];
}

export function slugify(title) {
  const plain = title.normalize('NFD').replace(/\p{Mark}/gu, '');
  return plain.toLowerCase().replace(/[^a-z0-9]+/g, '-');
}

export function checksum(text) {
  let sum = 0;
  for (let index = 0; index < text.length; index++) sum = (Math.imul(sum, 31) + text.charCodeAt(index)) | 0;
  return sum;
}
