const nothing = (): void => {};

/** A benchmark with a loop of its own calls these around its timed stretch. Only a profiling pass fills them in. */
export const edges = { open: nothing, close: nothing };
