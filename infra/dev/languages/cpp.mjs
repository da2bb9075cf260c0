import { fromConda } from '../conda.mjs';
import { capture } from '../shell.mjs';

const SOURCE = 'packages/harnesses/src';

export const packages = {
  'g++': 'g++',
  cmake: 'cmake',
  make: 'make',
  'clang-format': 'clang-format',
  cppcheck: 'cppcheck',
  shellcheck: 'shellcheck',
  '/usr/include/benchmark/benchmark.h': 'libbenchmark-dev',
};

/** A newer release than the distribution's, whose `main` switches address randomisation off. */
export const provide = () => ({ PERFBOT_TEST_BENCHMARK: fromConda('benchmark', ['benchmark=1.9.5']) });

export function lint() {
  capture(['clang-format', '--version']);
  const list = (...patterns) => capture(['git', 'ls-files', ...patterns.map((one) => `${SOURCE}/${one}`)]).split('\n');
  const [runner, sampler] = [`${SOURCE}/cpp/runner/runner.cc`, `${SOURCE}/common/native/sampler.c`];
  const strictly = ['-fsyntax-only', '-Wall', '-Wextra', '-Wconversion', '-Wshadow', '-Werror'];
  return [
    ['clang-format', '--dry-run', '--Werror', ...list('*.cc', '*.h', '*.c')],
    ['g++', '-std=c++11', '-fno-access-control', ...strictly, runner],
    ['gcc', ...strictly, sampler],
    ['cppcheck', '--quiet', '--error-exitcode=1', '--enable=warning,performance,portability', runner, sampler],
    ['shellcheck', ...list('cpp/*.sh')],
  ];
}
