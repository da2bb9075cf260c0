import { expect, test } from 'vitest';
import { brokenHeader, withRegistrations } from './compile-snippet.js';

test('registers the functions of a snippet that registers none', () => {
  const code = `template <class T> static void Helper(benchmark::State& state) {}
    static void A(benchmark::State &state) {} void B(::benchmark::State&) {} void C(benchmark::State& state, int size) {}`;
  expect(withRegistrations(code)).toBe(`${code}\nBENCHMARK(A);\nBENCHMARK(B);`);
  expect(withRegistrations(`${code} BENCHMARK(A)->Arg(1);`)).toBe(`${code} BENCHMARK(A)->Arg(1);`);
});

test.each([
  ["In file included from snippet.cc:1:\ninclude/kit.h:2:31: error: expected ';'", 'include/kit.h:2'],
  ["snippet.cc:2:9: error: 'work' was not declared\ninclude/kit.h:2:31: error: expected ';'", undefined],
  ['snippet.cc:2:9:   required from here\ninclude/kit.h:2:31: error: no match', undefined],
  ["include/kit.h:2:31: error: expected ';'\nsnippet.cc:3:1: note: in expansion of macro 'WORK'", undefined],
  ['/usr/include/c++/12/vector:2:31: error: no match', undefined],
])('%j is the fault of the header at %s', (errors, place) => {
  expect(brokenHeader(errors)).toBe(place);
});
