/**
 * The worker's native esbuild starts ten times as fast, but won't run where the sandbox has another system or
 * architecture. The WebAssembly build runs anywhere.
 */
export async function loadEsbuild(): Promise<typeof import('esbuild')> {
  try {
    const native = await import('esbuild');
    await native.transform('');
    return native;
  } catch {
    return import('esbuild-wasm');
  }
}
