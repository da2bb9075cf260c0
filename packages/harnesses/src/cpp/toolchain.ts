import type { Tool } from '../toolchain.js';

/** Those that CMake reads. */
export const BUILD_VARIABLES = [
  ...['CC', 'CXX', 'CFLAGS', 'CXXFLAGS', 'LDFLAGS', 'CPATH', 'CPLUS_INCLUDE_PATH', 'LIBRARY_PATH', 'LD_LIBRARY_PATH'],
  ...['CMAKE_PREFIX_PATH', 'CMAKE_TOOLCHAIN_FILE', 'PKG_CONFIG_PATH', 'benchmark_DIR', 'benchmark_ROOT', 'VCPKG_ROOT'],
];

export const COMPILER: Tool = {
  name: 'the C++ compiler',
  programs: ['c++'],
  plugins: [],
  pinFiles: {},
  // A build is cached under this description.
  search: {
    homes: [],
    describe: `\${CXX:-c++} --version | head -n 1; echo ${BUILD_VARIABLES.map((name) => `"\${${name}:+${name}=$${name}}"`).join(' ')}`,
  },
  images: (tag) => [`gcc:${tag}`],
};

export const CMAKE: Tool = {
  name: 'CMake',
  programs: ['cmake'],
  plugins: ['cmake'],
  pinFiles: {},
  search: { homes: [] },
};
