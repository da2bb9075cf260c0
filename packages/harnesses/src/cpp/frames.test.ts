import { expect, test } from 'vitest';
import { shortName, userFrames } from './frames.js';

test.each([
  ['unsigned int a::(anonymous namespace)::mix<int, std::pair<int, int> >(int const&) const', 'a::mix'],
  ['Table<void (*)(int)>::operator<<(Text[abi:cxx11]) &&', 'Table::operator<<'],
  ['Run(int)::{lambda(int)#2}::operator()(int) const', 'Run::{lambda}::operator()'],
  ['operator new[](unsigned long)', 'operator new[]'],
  ['bool operator< <int>(Box<int>, Box<int>)', 'operator<'],
  ['[libc.so.6]', '[libc.so.6]'],
])('shortens %s', (symbol, name) => {
  expect(shortName(symbol)).toBe(name);
});

const namesOf = (...frames) =>
  userFrames(frames.map(([name, source = '', isInlined = false]) => ({ name, file: 'a', source, isInlined }))).map(
    ({ name }) => name,
  );

test("keeps the user's frames, and gives them the time of the standard library's inlined code", () => {
  const outer = [['main'], ['perfbot::(anonymous namespace)::CallBenchmark(int)'], ['benchmark::Fixture::Run()']];
  const inlined = ['operator[]', '/usr/include/c++/12/bits/stl_vector.h', true];
  expect(namesOf(...outer, ['BM_A()'], ['mix()', 'mix.h', true], inlined)).toEqual(['BM_A', 'mix']);
  expect(namesOf(...outer, ['BM_A()'], ['perfbot_pause'], ['clock_gettime'])).toEqual([]);
  expect(namesOf(['[libc.so.6]'], ['std::thread::_State_impl<int>::_M_run()'], ['Work()'])).toEqual(['Work']);
});
