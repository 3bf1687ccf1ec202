// What each extension's `manifest.json` says about the outside code and data that it brings.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { extensionsDirectory } from './paths.ts'

/** docs/runtime.md describes the fields. */
export interface Manifest {
  /** Only the toolchain knows their form. */
  readonly libraries?: readonly unknown[]
  readonly builtins?: readonly string[]
  readonly alwaysForLoadedCode?: boolean
  readonly data?: readonly { readonly title: string; readonly licence: string; readonly folder: string }[]
}

let byExtension: ReadonlyMap<string, Manifest> | undefined

/** By the extension's name, in order. */
export function manifests(): ReadonlyMap<string, Manifest> {
  byExtension ??= new Map(
    readdirSync(extensionsDirectory)
      .sort()
      .flatMap((extension) => {
        const path = join(extensionsDirectory, extension, 'manifest.json')
        return existsSync(path) ? [[extension, JSON.parse(readFileSync(path, 'utf8'))]] : []
      }),
  )
  return byExtension
}

/** The extension that a file of the runtime belongs to. */
export const extensionOf = (path: string): string => relative(extensionsDirectory, path).split(sep)[0]
