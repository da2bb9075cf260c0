export function unique(words) {
  return words.filter((word, index) => words.indexOf(word) === index);
}

export function slugify(title) {
  return title.toLowerCase().replace(/[^a-z0-9]+/g, '-');
}

export function checksum(text) {
  let sum = 0;
  for (let index = 0; index < text.length; index++) sum = (Math.imul(sum, 31) + text.charCodeAt(index)) | 0;
  return sum;
}
