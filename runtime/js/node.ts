// This folder's code is copied into users' bundles. It imports nothing from outside, so no bundler can stub,
// externalise or warn about it.

export const childProcess = process.getBuiltinModule('node:child_process')
export const fs = process.getBuiltinModule('node:fs')
export const path = process.getBuiltinModule('node:path')

/** A path under /proc. Written out, a file tracer would take it for a pattern, and copy the matches into the output. */
export const procPath = (...parts: string[]): string => ['', 'proc', ...parts].join('/')
