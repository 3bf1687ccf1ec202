// Writes the JavaScript module that stands for a PHP import. It holds no import of ours and no top-level await,
// so it fits every output format.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { exportName } from '../exports/declarations.ts'
import type { Exports } from '../exports/signatures.ts'
import { distDirectory } from '../paths.ts'
import { type Binary, labelOf, variantsOf } from './binary.ts'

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
  /** Development servers, which run the file in the cache. A module replaces the last one with its `reloadKey`. */
  | { readonly root: string; readonly reloadKey: string }

export const notInBrowsers = (name: string): string =>
  `"${name}" cannot be used in a browser build: a PHP function runs in a child process, which only Node can start. ` +
  'Call it from server code. In a browser, only the default export works: the URL of the executable.'

const json = JSON.stringify

/** Declares the functions under made-up names, since a PHP name may be a keyword here. */
function namedExports({ functions }: Exports, initializer: (name: string) => string): string {
  const names = [...functions.map(({ name }) => name), '$with', '$close', '$pool']
  const lines = names.map(
    (name, index) =>
      `const export${index} = ${initializer(name)};\nexport { export${index} as ${exportName(name)} };\n`,
  )
  return lines.join('')
}

function locateCode(binary: Binary, references: readonly Reference[]): string {
  const locations = variantsOf(binary).map((variant, index) => {
    const { place } = references[index] as { place: string }
    return `phpNativeLocate.locate(${json(labelOf(variant))}, () => ${place})`
  })
  if (!binary.byTarget) return locations[0]
  const choices = [...binary.byTarget.keys()].map((target, index) => `${json(target)}: () => ${locations[index]}`)
  return `phpNativeLocate.forThisMachine(${json(binary.entryName)}, { ${choices.join(', ')} })`
}

/** There is a reference for each of the executable's variants. */
export function moduleCode(binary: Binary, ...references: Reference[]): string {
  const { exports } = binary
  const [reference] = references
  if ('url' in reference) {
    const refusal = (name: string) => `() => { throw new Error(${json(notInBrowsers(name))}) }`
    return `export default ${reference.url};\n${exports ? namedExports(exports, refusal) : ''}`
  }
  const isBundled = 'place' in reference
  const executable = isBundled ? `/* @__PURE__ */ ${locateCode(binary, references)}` : json(binary.path)
  const code = `${isBundled ? runtimePart('locate') : ''}\nconst executable = ${executable};\nexport default executable;\n`
  if (!exports) return code
  const signatures = json({ functions: exports.functions, classes: exports.classes })
  const settings = isBundled
    ? `{ executable }, ${signatures}`
    : `{ executable, root: ${json(reference.root)} }, ${signatures}, ${json(reference.reloadKey)}`
  const connection = `const calls = /* @__PURE__ */ phpNativeCalls.connect(${settings});\n`
  return `${code}${runtimePart('calls')}\n${connection}${namedExports(exports, (name) => `calls[${json(name)}]`)}`
}
