export const packages = { 'g++': 'g++', '/usr/include/benchmark/benchmark.h': 'libbenchmark-dev' };
