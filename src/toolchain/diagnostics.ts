// What linking has to tell about an executable.
import type { Diagnostic } from '../diagnostics/diagnostic.ts'
import type { SourceFile } from '../syntax/source.ts'

export const needsSharedLibraries = (entry: SourceFile, names: readonly string[]): Diagnostic => ({
  code: 'shared-libraries',
  severity: 'warning',
  at: { file: entry, start: 0, end: 0, line: 1 },
  message: `The executable runs only where these shared libraries are installed: ${names.join(', ')}`,
  help: 'This system cannot link them statically. Build with the libraries package (docs/targets.md) for an executable that needs nothing, or pass --dynamic to accept them.',
})
