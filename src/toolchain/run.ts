// Finds and runs external tools, by default as many at once as there are processors.
import { accessSync, constants, statSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { basename, delimiter, resolve } from 'node:path'
import pLimit from 'p-limit'
import { isWindows } from '../paths.ts'
import { attempt } from './cache.ts'
import { ToolchainError } from './errors.ts'

export type Command = readonly string[]

export interface RunOptions {
  readonly cwd?: string
  readonly input?: string
  readonly env?: Record<string, string>
}

export interface ToolResult {
  readonly ok: boolean
  readonly stdout: string
  readonly stderr: string
}

const MAX_REPORTED_LINES = 40

export const inTurn = pLimit(availableParallelism())

/** The limit is the process's, since so are the processors. */
export function limitJobs(jobs: number = availableParallelism()): void {
  inTurn.concurrency = jobs
}

const windowsEndings = ['.exe', '.cmd', '.bat']

/** Without its folder, and without an ending of Windows's. */
export const programName = (path: string): string => basename(path).replace(/\.(?:exe|cmd|bat)$/i, '')

export function findProgram(name: string): string | undefined {
  // Windows allows quotes around a folder.
  const path = isWindows ? process.env.PATH?.replaceAll('"', '') : process.env.PATH
  const folders = name === basename(name) ? (path ?? '').split(delimiter).filter(Boolean) : ['.']
  const endings = isWindows && programName(name) === basename(name) ? windowsEndings : ['']
  const isProgram = (path: string): boolean => {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false
    accessSync(path, constants.X_OK)
    return true
  }
  return folders
    .flatMap((folder) => endings.map((ending) => resolve(folder, name + ending)))
    .find((path) => attempt(() => isProgram(path)))
}

export const splitWords = (text = ''): string[] => text.split(/\s+/).filter(Boolean)

export async function tryTool([program, ...args]: Command, options: RunOptions = {}): Promise<ToolResult> {
  // A build that finds everything in the cache does not pay for loading this.
  const { execa } = await import('execa')
  const result = await execa(program, args, { ...options, stdin: options.input ? 'pipe' : 'ignore', reject: false })
  return { ok: !result.failed, stdout: result.stdout ?? '', stderr: result.stderr || result.shortMessage || '' }
}

export async function runTool(purpose: string, command: Command, options?: RunOptions): Promise<ToolResult> {
  const result = await tryTool(command, options)
  if (result.ok) return result
  const report = result.stderr.split('\n').slice(0, MAX_REPORTED_LINES).join('\n')
  throw new ToolchainError(`${command[0]} failed to ${purpose}:\n${report}`)
}
