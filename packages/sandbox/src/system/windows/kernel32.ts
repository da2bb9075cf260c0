// Node has no calls for job objects, nor for what a child has used. Structures are buffers, in their 64-bit layout.
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

export type Handle = number;

if (process.arch === 'ia32') throw new Error("On Windows, perfbot needs Node's 64-bit build.");

/** The build puts it there. This leads to the built folder from the source too. */
const native = new URL(`../../../dist/system/windows/koffi/${process.arch}.node`, import.meta.url);
const koffi: typeof import('koffi') = createRequire(import.meta.url)(fileURLToPath(native));
const library = koffi.load('kernel32.dll');
const GetLastError = library.func('uint32 GetLastError()');

/** The function throws where Windows answers with one of `failures`. */
function declare(prototype: string, failures = [0]): (...args: unknown[]) => number {
  const call = library.func(prototype);
  return (...args) => {
    const result = Number(call(...args));
    if (!failures.includes(result)) return result;
    const code = GetLastError();
    throw new Error(`${/(\w+)\(/.exec(prototype)?.[1]} failed with Windows error ${code}.`);
  };
}

export const CloseHandle = declare('int CloseHandle(intptr)');
export const OpenProcess = declare('intptr OpenProcess(uint32, int, uint32)');
export const CreateFileW = declare('intptr CreateFileW(str16, uint32, uint32, void *, uint32, uint32, intptr)', [-1]);

export const CreateProcessW = declare(
  'int CreateProcessW(str16, void *, void *, void *, int, uint32, void *, str16, void *, void *)',
);
export const ResumeThread = declare('int ResumeThread(intptr)', [-1]);
export const WaitForSingleObject = declare('int WaitForSingleObject(intptr, uint32)', [-1]);
export const GetExitCodeProcess = declare('int GetExitCodeProcess(intptr, void *)');

export const CreateJobObjectW = declare('intptr CreateJobObjectW(void *, void *)');
export const SetInformationJobObject = declare('int SetInformationJobObject(intptr, int, void *, uint32)');
export const QueryInformationJobObject = declare('int QueryInformationJobObject(intptr, int, void *, uint32, void *)');
export const AssignProcessToJobObject = declare('int AssignProcessToJobObject(intptr, intptr)');
export const TerminateJobObject = declare('int TerminateJobObject(intptr, uint32)');
