// Writes the JavaScript module that stands for a PHP import. It holds no import of ours and no top-level await,
// so it fits every output format.
import { brotliCompressSync, constants } from 'node:zlib'
import { exportName } from '../exports/declarations.ts'
import { type Exports, exportedNames, runtimeSignatures } from '../exports/signatures.ts'
import { type Binary, labelOf, variantsOf, wasmTarget } from './binary.ts'
import { notInBrowsers } from './public-entries.ts'
import { runtimePart } from './runtime-parts.ts'

/** Node builds. The executable is a file, or is carried by the module, or both. */
interface Bundled {
  /** The arguments of `at` in a `Place`, as runtime/js/locate.ts defines it. */
  readonly place?: string
  readonly isInline?: boolean
}

/** Development servers, which run the file in the cache. A module replaces the last one with its `reloadKey`. */
interface Cached {
  readonly root: string
  readonly reloadKey?: string
}

/** How the module reaches its executable. `url`, for browser builds, and `place` are JavaScript from the adapter. */
export type Reference = { readonly url: string } | Bundled | Cached

interface ModuleParts {
  readonly statements: string
  readonly exported: readonly (readonly [name: string, expression: string])[]
}

const json = JSON.stringify
const pure = '/* @__PURE__ */'

/**
 * The place of a file beside the chunk, in forms that file tracers follow. Not `new URL()`: a later bundler would
 * take that for an asset, and Turbopack would publish it.
 */
export const placeBesideChunk = (relativePath: string, isModule: boolean): string =>
  `${isModule ? 'import.meta.url + "/../"' : '__dirname + "/"'} + ${relativePath}`

const functionExports = (exports: Exports | undefined, expression: (name: string) => string) =>
  (exports ? exportedNames(exports) : []).map((name) => [name, expression(name)] as const)

/** In pieces, since one long literal overflows the regular expressions of other plugins. */
function packed({ bytes }: Binary): string[] {
  const params = { [constants.BROTLI_PARAM_QUALITY]: 6, [constants.BROTLI_PARAM_SIZE_HINT]: bytes.length }
  return brotliCompressSync(bytes, { params })
    .toString('base64')
    .match(/.{1,32768}/g)!
}

function locateVariant(variant: Binary, { place, isInline }: Bundled): string {
  const placeCode = place ? `, (at) => at(${place})` : ''
  if (!isInline) return `${pure} phpNativeLocate.locate(${json(labelOf(variant))}${placeCode})`
  const pieces = json(packed(variant), null, 1)
  return `${pure} phpNativeLocate.unpack(${json(variant.fileName)}, ${json(variant.digest)}, ${pieces}${placeCode})`
}

function locateCode(binary: Binary, references: readonly Bundled[]): string {
  const locations = variantsOf(binary).map((variant, index) => locateVariant(variant, references[index]))
  if (!binary.byTarget) return locations[0]
  const choices = [...binary.byTarget.keys()].map((target, index) => `${json(target)}: () => ${locations[index]}`)
  return `${pure} phpNativeLocate.forThisMachine(${json(binary.entryName)}, { ${choices.join(', ')} })`
}

/** `settings` are the arguments of `connect`, given the signatures. */
function withCalls(
  statements: string,
  exports: Exports,
  part: 'calls' | 'wasm-node' | 'wasm-web',
  settings: (signatures: string) => string,
): ModuleParts {
  const signatures = json(runtimeSignatures(exports))
  const connection = `const calls = ${pure} phpNativeCalls.connect(${settings(signatures)});\n`
  const expression = (name: string) =>
    part === 'wasm-web' && name === '$pool'
      ? `${pure} calls.poolWith(${json(runtimePart('wasm-web-worker'))})`
      : `calls[${json(name)}]`
  return {
    statements: `${statements}${runtimePart(part)}\n${connection}`,
    exported: [['default', 'executable'], ...functionExports(exports, expression)],
  }
}

function bundledParts(binary: Binary, references: readonly Bundled[]): ModuleParts {
  const { entryName, target, byTarget, exports } = binary
  const statements = `${runtimePart('locate')}\nconst executable = ${locateCode(binary, references)};\n`
  const checked =
    target && target !== wasmTarget && !byTarget
      ? `${pure} phpNativeLocate.ifForThisMachine(${json(entryName)}, ${json(target)}, executable)`
      : 'executable'
  if (!exports) return { statements, exported: [['default', checked]] }
  // Not before the first call: a framework loads the server's code on the machine that builds it.
  const launch = `{ get executable() { return ${checked} } }`
  const targets = variantsOf(binary).map((variant) => variant.target)
  if (!targets.includes(wasmTarget))
    return withCalls(statements, exports, 'calls', (signatures) => `${launch}, ${signatures}`)
  const script = `${pure} phpNativeLocate.nativeTargetAmong(${json(targets)}) ? undefined : ${json(runtimePart('wasm-node-worker'))}`
  return withCalls(statements, exports, 'wasm-node', (signatures) => `${launch}, ${signatures}, ${script}`)
}

function cachedParts({ path, exports }: Binary, { root, reloadKey }: Cached): ModuleParts {
  const statements = `const executable = ${json(path)};\n`
  if (!exports) return { statements, exported: [['default', 'executable']] }
  const launch = `{ executable, root: ${json(root)} }`
  return withCalls(statements, exports, 'calls', (signatures) => `${launch}, ${signatures}, ${json(reloadKey)}`)
}

function browserParts({ exports, browser }: Binary, url: string): ModuleParts {
  if (exports && browser?.isPublic) {
    return withCalls(`const executable = ${url};\n`, exports, 'wasm-web', (signatures) => `executable, ${signatures}`)
  }
  const refusal = (name: string) => `() => { throw new Error(${json(notInBrowsers(name, browser!.name))}) }`
  return { statements: '', exported: [['default', url], ...functionExports(exports, refusal)] }
}

function partsOf(binary: Binary, references: readonly Reference[]): ModuleParts {
  const [reference] = references
  if ('root' in reference) return cachedParts(binary, reference)
  return 'url' in reference ? browserParts(binary, reference.url) : bundledParts(binary, references as Bundled[])
}

/** There is a reference for each of the executable's variants. */
export function moduleCode(binary: Binary, ...references: Reference[]): string {
  const { statements, exported } = partsOf(binary, references)
  // Declared under made-up names, since a PHP name may be a keyword here.
  const lines = exported.map(
    ([name, expression], index) =>
      `const export${index} = ${expression};\nexport { export${index} as ${exportName(name)} };\n`,
  )
  return statements + lines.join('')
}

export const inlineModuleCode = (binary: Binary): string =>
  moduleCode(binary, ...variantsOf(binary).map(() => ({ isInline: true })))

/** The same module, for `require`. */
export function commonJsCode(binary: Binary, ...references: Reference[]): string {
  const { statements, exported } = partsOf(binary, references)
  const lines = exported.map(([name, expression]) => `exports[${json(name)}] = ${expression};\n`)
  return `Object.defineProperty(exports, "__esModule", { value: true });\n${statements}${lines.join('')}`
}
