// Writes the JavaScript module that stands for a PHP import. It holds no import of ours and no top-level await,
// so it fits every output format.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { distDirectory } from '../paths.ts'
import { type Binary, labelOf } from './binary.ts'

const runtimeParts = new Map<string, string>()

/** A part of runtime/js, as a statement that declares a variable holding its exports. */
function runtimePart(name: 'locate' | 'calls'): string {
  if (!runtimeParts.has(name)) runtimeParts.set(name, readFileSync(join(distDirectory, `${name}.iife.js`), 'utf8'))
  return runtimeParts.get(name)!
}

/** How the module reaches its executable. The strings are JavaScript expressions that the adapter supplies. */
export type Reference =
  /** Browser builds. */
  | { readonly url: string }
  /** Node builds: a `Place`, as runtime/js/locate.ts defines it. */
  | { readonly place: string }
  /** Development servers, which run the file in the cache. */
  | { readonly inCache: true }

export function moduleCode(binary: Binary, reference: Reference): string {
  if ('url' in reference) return `export default ${reference.url};\n`
  if ('inCache' in reference) return `export default ${JSON.stringify(binary.path)};\n`
  const located = `phpNativeLocate.locate(${JSON.stringify(labelOf(binary))}, () => ${reference.place})`
  return `${runtimePart('locate')}\nexport default /* @__PURE__ */ ${located};\n`
}
