export const packages = { go: 'golang-go' };
