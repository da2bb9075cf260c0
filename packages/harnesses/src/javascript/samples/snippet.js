import { bench } from 'perfbot';
import { checksum, slugify, unique } from 'textkit';

const words = Array.from({ length: 400 }, (_, index) => `word${index % 300}`);
const text = words.join(' ');

bench('unique', () => unique(words));
bench('slugify', () => slugify('Crème brûlée, à la française'));
bench('checksum', () => checksum(text));
