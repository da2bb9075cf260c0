import { type Frame, frameOf } from '@perfbot/contracts';
import type { NativeFrame } from '../common/native/sampler.js';

const isRunner = ({ name, source }: NativeFrame): boolean =>
  /criterion\w*::perfbot::|\bperfbot_test::/.test(name) ||
  /\.src\/perfbot\/|\/rust\/scripts\/\.\.\/runner\//.test(source);
const isStandard = ({ name, source }: NativeFrame): boolean =>
  source.startsWith('/rustc/') || /^<?(std|core|alloc)::/.test(name);
/** What starts a thread, or only passes a call on. */
const isPlumbing = (frame: NativeFrame): boolean =>
  isStandard(frame) || /^(libc\.|ld-)/.test(frame.file) || /^\[libc\./.test(frame.name);

/** What the timed loop calls, and other threads from their first own function on. */
export function userFrames(frames: NativeFrame[]): Frame[] {
  const called = frames.slice(frames.findLastIndex(isRunner) + 1);
  const first = called.findIndex((frame) => !isPlumbing(frame));
  // Iterators and the like are inlined many levels deep, and their time is their caller's.
  return (first < 0 ? [] : called.slice(first))
    .filter((frame) => !(frame.isInlined && isStandard(frame)) && !/::black_box\b/.test(frame.name))
    .map(({ name, file, source }) =>
      frameOf(
        name.replaceAll('perfbot_snippet::', 'snippet::'),
        /[^/]*\.rs$/.exec(source)?.[0] ?? file.replace(/-[\da-f]{16}$/, ''),
      ),
    );
}
