// This folder's code is copied into users' bundles. It imports nothing from outside, so no bundler can stub,
// externalise or warn about it.

export const childProcess = process.getBuiltinModule('node:child_process')
export const fs = process.getBuiltinModule('node:fs')
export const path = process.getBuiltinModule('node:path')

export const isWindows = process.platform === 'win32'

/** A path under /proc. Written out, a file tracer would take it for a pattern, and copy the matches into the output. */
export const procPath = (...parts: string[]): string => ['', 'proc', ...parts].join('/')

/** What to do for each running program when Node exits. Shared by every copy of this code, for one listener in all. */
export function farewells(): Set<() => void> {
  const shared = globalThis as Record<symbol, Set<() => void> | undefined>
  const key = Symbol.for('unplugin-php-native.farewells')
  if (!shared[key]) {
    process.on('exit', () => {
      for (const farewell of farewells()) farewell()
    })
  }
  return (shared[key] ??= new Set())
}
