// Strips the library of comments and indentation, and writes it to dist, plain and compressed.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';

const source = readFileSync('src/slug.js', 'utf8');
const banner = process.argv[2] === 'none' ? '' : '/* slug, under the MIT licence */\n';
const packed = banner + source.replace(/^\s*(\/\/.*\n)?/gm, '');

mkdirSync('dist', { recursive: true });
writeFileSync('dist/slug.js', packed);
writeFileSync('dist/slug.js.gz', gzipSync(packed));
writeFileSync('dist/pack.log', `slug.js: ${source.length} characters in, ${packed.length} out\n`);
