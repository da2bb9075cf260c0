import { expect, test } from 'vitest';
import { withRegistrations } from './compile-snippet.js';

test('registers the functions of a snippet that registers none', () => {
  const code = `template <class T> static void Helper(benchmark::State& state) {}
    static void A(benchmark::State &state) {} void B(::benchmark::State&) {} void C(benchmark::State& state, int size) {}`;
  expect(withRegistrations(code)).toBe(`${code}\nBENCHMARK(A);\nBENCHMARK(B);`);
  expect(withRegistrations(`${code} BENCHMARK(A)->Arg(1);`)).toBe(`${code} BENCHMARK(A)->Arg(1);`);
});
