// Jest's `resolver`. A transform would not do: Jest finds no file for an import with a query, and would keep the
// result after an included file has changed.
import { generatedModule } from '../plugin/generated.ts'
import { parseRequest } from '../plugin/request.ts'

interface ResolverOptions {
  readonly conditions?: readonly string[]
  defaultResolver(request: string, options: ResolverOptions): string
}

function resolver(request: string, options: ResolverOptions): string {
  const { file, query } = parseRequest(request)
  const path = options.defaultResolver(file, options)
  const isImport = options.conditions?.includes('import')
  // From a native `import`, Jest has already taken the query off.
  return path.endsWith('.php') && (query || isImport) ? generatedModule(path, isImport ? 'mjs' : 'cjs') : path
}

// The second name is what `require` returns.
export { resolver as default, resolver as 'module.exports' }
