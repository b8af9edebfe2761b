/** The most output that is taken from one command. This file imports nothing, so that hooks can load it cheaply. */
export const MAX_OUTPUT_BYTES = 256 * 1024 ** 2;

/** The largest file that is parsed for an outline or a slice. */
export const MAX_SOURCE_BYTES = 5 * 1024 ** 2;
