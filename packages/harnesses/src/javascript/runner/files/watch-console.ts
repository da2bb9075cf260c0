const METHODS = ['error', 'warn', 'info', 'log'] as const;

/** Shows `listener` all that the console is given, until the function that this returns is called. */
export function watchConsole(listener: (value: unknown, method: (typeof METHODS)[number]) => void): () => void {
  let isWatching = true;
  const undo = METHODS.map((method) => {
    const original = console[method];
    function watched(...values: unknown[]): void {
      if (isWatching) for (const value of values) listener(value, method);
      original.apply(console, values);
    }
    console[method] = watched;
    return (): void => {
      if (console[method] === watched) console[method] = original;
    };
  });
  return () => {
    isWatching = false;
    for (const one of undo) one();
  };
}
