// Turns the other two ways of naming an executable into imports, which the adapters then answer as usual:
//
//   new URL('./tool.php?native', import.meta.url)   left alone, it is ignored, or worse, ships the PHP source
//   the label in a package built with this plugin   left alone, its executable stays behind
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import MagicString from 'magic-string'
import { stripLiteral } from 'strip-literal'
import { relative } from '../program/slash-paths.ts'
import { type Fingerprint, findBinary, labelLiteral, labelScheme } from './binary.ts'
import type { Platform } from './options.ts'
import { notInBrowsers, PublicEntries } from './public-entries.ts'
import { parseRequest, prebuiltRequest } from './request.ts'

const urlExpression = /\bnew\s+URL\s*\(\s*(['"`])((?:(?!\1).)*)\1\s*,\s*import\.meta\.url\s*,?\s*\)/dg
export const mentionsNative = /\.php\?([^'"`\s]*&)?native\b/
const moduleSyntax = /\bimport\.meta\b|\bexport\s*(\{|\*|default\b|const\b|function\b)/

/** Looks through ever larger folders, as far as the package's own. */
function findInPackage(folder: string, wanted: Fingerprint): string | undefined {
  const isOutermost = existsSync(join(folder, 'package.json')) || folder === dirname(folder)
  return findBinary(folder, wanted, 3) ?? (isOutermost ? undefined : findInPackage(dirname(folder), wanted))
}

const toUrl: Readonly<Record<Platform, (value: string) => string>> = {
  node: (path) => `process.getBuiltinModule("node:url").pathToFileURL(${path})`,
  browser: (url) => `new URL(${url}, globalThis.document?.baseURI ?? globalThis.location?.href)`,
}

const importStatement =
  /\b(?:import|export)\b\s*((?:[\w$]+\s*,\s*)?(?:\{[^}]*\}|\*(?:\s*as\s+[\w$]+)?))\s*from\s*(['"])(.*?)\2/dg

export interface PrivateCall {
  readonly name: string
  readonly entryName: string
}

/** The PHP functions that a module uses, from entries that are not public. */
function privateCalls(code: string, bare: string, file: string, publicEntries: PublicEntries): PrivateCall[] {
  return [...bare.matchAll(importStatement)].flatMap((match) => {
    const request = code.slice(...match.indices![3]!)
    const entryName = request.endsWith('.php?native') && publicEntries.refusedName(parseRequest(request).file, file)
    if (!entryName) return []
    const namespace = /\*\s*as\s+([\w$]+)/.exec(match[1])?.[1].replaceAll('$', '\\$')
    const uses = namespace
      ? bare.matchAll(new RegExp(`(?<![\\w$.])${namespace}\\.([\\w$]+)`, 'g'))
      : match[1].matchAll(/(?:\{|,(?=[^{]*\}))\s*(?!type\s)([\w$]+)/g)
    return [...uses].flatMap(([, name]) => (name === 'default' ? [] : { name, entryName }))
  })
}

export function refuseInBrowser(file: string, [call]: readonly PrivateCall[]): void {
  if (call) throw new Error(`${file}: ${notInBrowsers(call.name, call.entryName)}`)
}

export interface RewriteSettings {
  readonly platform: Platform
  readonly isServing?: boolean
  /** Default: none. */
  readonly publicEntries?: PublicEntries
  /** Told of the private PHP functions that a module of a browser build uses. By default, any is an error. */
  readonly onBrowserCalls?: typeof refuseInBrowser
}

export function rewriteReferences(code: string, file: string, settings: RewriteSettings) {
  const { platform, isServing, publicEntries = new PublicEntries('.', []), onBrowserCalls = refuseInBrowser } = settings
  const folder = dirname(file)
  const edited = new MagicString(code)
  // The same text with comments and the insides of strings blanked out.
  const bare = stripLiteral(code)
  if (platform === 'browser') onBrowserCalls(file, privateCalls(code, bare, file, publicEntries))
  let importCount = 0

  function imported(request: string): string {
    if (!moduleSyntax.test(bare)) return `require(${JSON.stringify(request)}).default`
    const name = `__phpNative${importCount++}`
    // At the end, where it disturbs no shebang, directive or line number. Imports are hoisted.
    edited.append(`\nimport ${name} from ${JSON.stringify(request)};`)
    return name
  }

  for (const match of bare.matchAll(urlExpression)) {
    const written = code.slice(...match.indices![2]!)
    if (code.includes(labelScheme) && /^(\.\.?\/)+$/.test(written)) {
      // How an earlier webpack or Rspack build finds its output folder. Bundled again, it would pass for an asset.
      edited.appendLeft(bare.indexOf('URL', match.index), 'globalThis.')
    }
    if (!mentionsNative.test(written)) continue
    if (!written.endsWith('.php?native')) {
      throw new Error(`${file}: "${written}" would ship the PHP source. Its query must be exactly ?native.`)
    }
    if (match[1] === '`' && written.includes('${')) {
      throw new Error(
        `${file}: the path in new URL(\`${written}\`) must be a plain string, so that it can be compiled.`,
      )
    }
    const path = decodeURIComponent(written.slice(0, -'?native'.length))
    const isBareRelative = !/^\.{0,2}\//.test(path) && existsSync(join(folder, path))
    const request = `${isBareRelative ? './' : ''}${path}?native`
    edited.update(match.index, match.index + match[0].length, toUrl[platform](imported(request)))
  }

  // A development server runs a package where it lies, with its executable still beside it.
  for (const match of isServing ? [] : code.matchAll(labelLiteral)) {
    const { 0: literal, 1: quote, 2: digest, 3: size, 4: entry, index } = match
    if (bare[index] !== quote) continue
    const entryName = decodeURIComponent(entry)
    const binary = findInPackage(folder, { digest, size: Number(size) })
    if (!binary)
      throw new Error(`${file} needs the executable built from ${entryName}, but its package does not hold it.`)
    edited.update(index, index + literal.length, imported(prebuiltRequest(`./${relative(folder, binary)}`, entryName)))
  }

  if (!edited.hasChanged()) return undefined
  return { code: edited.toString(), map: edited.generateMap({ source: file, hires: 'boundary', includeContent: true }) }
}
