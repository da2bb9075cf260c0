import { bench } from 'perfbot';
import { slug } from './slug.js';

bench('slug', () => slug('A Title, With Punctuation!'));
