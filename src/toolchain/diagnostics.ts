// What linking has to tell about an executable.
import type { Diagnostic } from '../diagnostics/diagnostic.ts'
import type { SourceFile } from '../syntax/source.ts'

export const staticCLibraryAdvice =
  'For an executable that needs nothing, install the static C library (on Fedora: `sudo dnf install glibc-static`).'

export const needsSharedLibraries = (entry: SourceFile, names: readonly string[]): Diagnostic => ({
  code: 'shared-libraries',
  severity: 'warning',
  at: { file: entry, start: 0, end: 0, line: 1 },
  message: `The executable runs only where these shared libraries are installed: ${names.join(', ')}`,
  help: names.some((name) => name.startsWith('libc.'))
    ? `${staticCLibraryAdvice} Or pass --dynamic to accept them.`
    : 'This system cannot link them statically. Build with the libraries package (docs/targets.md) for an executable that needs nothing, or pass --dynamic to accept them.',
})
