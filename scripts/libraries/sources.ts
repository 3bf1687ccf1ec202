// Gets a release's archive, from a folder or from its address. Only its checksum decides that it is the right one.
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { ToolchainError } from '../../src/toolchain/errors.ts'
import type { Release } from './releases.ts'

const isRelease = (content: Uint8Array, { sha256 }: Release): boolean =>
  createHash('sha256').update(content).digest('hex') === sha256

export function findArchive(release: Release, folder: string): string {
  const found = readdirSync(folder)
    .filter((name) => /\.t(?:ar\.\w+|gz)$/.test(name))
    .map((name) => join(folder, name))
    .find((path) => isRelease(readFileSync(path), release))
  if (found) return found
  throw new ToolchainError(`No archive in ${folder} has the SHA-256 ${release.sha256} of ${release.url}`)
}

export async function downloadArchive(release: Release, folder: string): Promise<string> {
  const path = join(folder, basename(release.url))
  if (existsSync(path) && isRelease(readFileSync(path), release)) return path
  const wayOut = 'Get it elsewhere, and name its folder with --sources.'
  const response = await fetch(release.url).catch(() => undefined)
  if (!response?.ok) throw new ToolchainError(`Cannot download ${release.url}. ${wayOut}`)
  const content = new Uint8Array(await response.arrayBuffer())
  if (!isRelease(content, release)) throw new ToolchainError(`${release.url} has another checksum. ${wayOut}`)
  mkdirSync(folder, { recursive: true })
  writeFileSync(path, content)
  return path
}
