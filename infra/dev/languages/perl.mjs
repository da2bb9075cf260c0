import { capture } from '../shell.mjs';

export const packages = { perlcritic: 'libperl-critic-perl' };

export function lint() {
  capture(['perlcritic', '--version']);
  return [['perlcritic', '--quiet', ...capture(['git', 'ls-files', '*.pl', '*.pm']).split('\n')]];
}
