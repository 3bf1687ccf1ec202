// Node's module hooks. They serve both of its interfaces: the one that returns promises, and the one that cannot.
import { readFileSync } from 'node:fs'
import type { LoadFnOutput, LoadHookContext } from 'node:module'
import { fileURLToPath } from 'node:url'
import { generatedModule } from '../src/plugin/generated.ts'
import { mentionsNative, rewriteReferences } from '../src/plugin/rewrite.ts'

type Loaded = LoadFnOutput | Promise<LoadFnOutput>

function rewrite(url: string, loaded: LoadFnOutput): LoadFnOutput {
  const { format, source } = loaded
  if (!format?.startsWith('module') || !source) return loaded
  const code = typeof source === 'string' ? source : new TextDecoder().decode(source)
  const edited =
    mentionsNative.test(code) && rewriteReferences(code, fileURLToPath(url), { platform: 'node', isServing: true })
  return edited ? { ...loaded, source: edited.code } : loaded
}

export function load(
  url: string,
  context: LoadHookContext,
  next: (url: string, context: LoadHookContext) => Loaded,
): Loaded {
  if (!url.startsWith('file:')) return next(url, context)
  if (url.endsWith('.php?native')) {
    return { format: 'module', source: readFileSync(generatedModule(fileURLToPath(url), 'mjs')), shortCircuit: true }
  }
  const loaded = next(url, context)
  return loaded instanceof Promise ? loaded.then((result) => rewrite(url, result)) : rewrite(url, loaded)
}
