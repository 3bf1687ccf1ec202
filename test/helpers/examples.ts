import { cpSync } from 'node:fs'
import { basename, join } from 'node:path'
import { packageRoot } from '../../src/paths.ts'
import { temporaryProject } from './project.ts'

export const reportHeading = '40 requests in access.log (1 unreadable)'

/** An example as a fresh clone has it, outside the checkout. */
export function copyOfExample(name: string) {
  const project = temporaryProject()
  const filter = (path: string) => !/^(node_modules|dist|vendor|.*\.lock|.*\?native.*)$/.test(basename(path))
  cpSync(join(packageRoot, 'examples', name), project.root, { recursive: true, filter })
  return project
}
