import { firstVersion, type Tool, under, versionPin } from '../toolchain.js';

export const RUBY: Tool = {
  name: 'Ruby',
  programs: ['ruby', 'bundle', 'rake'],
  plugins: ['ruby'],
  pinFiles: { '.ruby-version': (text) => versionPin(firstVersion(text).replace(/^ruby-/, '')) },
  search: {
    defaultHome: `ruby -e 'puts RbConfig::CONFIG["prefix"]'`,
    homes: [under('RBENV_ROOT', '$HOME/.rbenv', 'versions/*'), '"$HOME"/.rvm/rubies/*', '"$HOME"/.rubies/*'],
  },
  images: (tag) => [`ruby:${tag}`],
};
