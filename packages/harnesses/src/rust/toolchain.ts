import { basename } from 'node:path';
import { parse } from 'smol-toml';
import { firstVersion, type Pin, type Tool, under, versionPin } from '../toolchain.js';

const HOST = /-(x86_64|aarch64|i686|arm\w*|riscv\w*|powerpc\w*|s390x)-.*/;

/** The user's own settings may hold flags, so a build that was cached under others must not be used. */
const DESCRIBE = `"$home/bin/rustc" --version && {
  settings=$(cat "\${CARGO_HOME:-$HOME/.cargo}"/config* "$HOME"/.cargo/config* 2> /dev/null)
  [ -z "$settings" ] || echo "with Cargo's settings $(echo "$settings" | cksum | cut -d ' ' -f 1)"
}`;

/** A channel such as `nightly-2025-01-01` is known by rustup's folder for it. */
function channelPin(written: string): Pin | null {
  const channel = written.replace(HOST, '');
  const pin = versionPin(channel);
  if (!pin) return null;
  const isNumbered = /^\d/.test(channel);
  return {
    ...pin,
    tag: channel === 'stable' ? '1' : pin.tag,
    choose(installed) {
      const named = installed.filter(({ home }) => basename(home).replace(HOST, '') === channel);
      const released = installed.filter(({ description }) => !/nightly|beta/.test(description));
      return [...named, ...(isNumbered ? pin.choose(released) : channel === 'stable' ? released : [])];
    },
  };
}

function filePin(text: string): Pin | null {
  if (!text.includes('=')) return channelPin(firstVersion(text));
  const { toolchain } = parse(text) as { toolchain?: { channel?: string } };
  return channelPin(toolchain?.channel ?? '');
}

export const RUST: Tool = {
  name: 'Rust',
  programs: ['rustc', 'cargo'],
  plugins: ['rust'],
  pinFiles: { 'rust-toolchain': filePin, 'rust-toolchain.toml': filePin },
  pinOf: channelPin,
  search: {
    describe: DESCRIBE,
    defaultHome: 'rustc --print sysroot',
    homes: [under('RUSTUP_HOME', '$HOME/.rustup', 'toolchains/*')],
  },
  variables: ({ home }) => ({ RUSTUP_TOOLCHAIN: home }),
  images: (tag) => [`rust:${tag}`],
};
