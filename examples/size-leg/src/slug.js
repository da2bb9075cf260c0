// Makes a title fit for an address.
export function slug(title) {
  return title.toLowerCase().replace(/\W+/g, '-').replace(/^-|-$/g, '');
}
