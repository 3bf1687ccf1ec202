import { rmSync } from 'node:fs'
import { execa, type Options } from 'execa'
import { compile } from '../../src/index.ts'
import type { UserOptions } from '../../src/options.ts'
import { type Project, temporaryProject } from '../helpers/project.ts'

/** Builds the entry into a folder of its own and takes the sources away, as on a user's machine. */
export async function ship(project: Project, options: UserOptions = {}, entry = 'main.php') {
  const folder = temporaryProject()
  const tool = folder.path('bin/tool')
  await compile(entry, { mode: 'dev', ...options, cwd: project.root, output: tool })
  rmSync(project.root, { recursive: true })
  const cwd = temporaryProject().root
  const run = async (args: string[] = [], settings: Options = {}, command = tool) =>
    (await execa(command, args, { cwd, all: true, reject: false, timeout: 20_000, ...settings })).all
  return { folder, tool, run }
}
