// Projects that install the packed package with npm, as a user's would.
import { mkdirSync, renameSync } from 'node:fs'
import { dirname } from 'node:path'
import { execa } from 'execa'
import { expect, inject } from 'vitest'
import { printedBy } from '../helpers/cli.ts'
import { filesIn, sectionOf } from '../helpers/manual.ts'
import { freePort } from '../helpers/port.ts'
import { temporaryProject } from '../helpers/project.ts'

export const stock = `<?php
#[Native\\Export]
function stock(string $item, int $count): string
{
    return "$count of $item left";
}
`
export const call = "stock('tea', 3)"
export const answer = '3 of tea left'

export const hasNode = (major: number) => Number.parseInt(process.versions.node, 10) >= major

/** Without what Vitest and npm have set for this run, which frameworks would act on. */
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(VITEST|TEST$|NODE_ENV$|MODE$)/.test(name))),
  NO_COLOR: '1',
  DO_NOT_TRACK: '1',
  ASTRO_TELEMETRY_DISABLED: '1',
  NEXT_TELEMETRY_DISABLED: '1',
  NUXT_TELEMETRY_DISABLED: '1',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
}

export const documented = (heading: string) => filesIn(sectionOf('docs/frameworks.md', `## ${heading}`))

export function workspace(files: Record<string, string> = {}) {
  const project = temporaryProject(files)
  const run = execa({ cwd: project.root, env, extendEnv: false, preferLocal: true })

  /** Runs a server, which finds its port in the environment and in place of the word PORT, while `use` does. */
  async function serving(command: string, use: (answers: (path: string, text: string) => Promise<void>) => unknown) {
    const PORT = await freePort()
    const [program, ...words] = command.replace('PORT', PORT).split(' ')
    const local = { PORT, HOST: '127.0.0.1', HOSTNAME: '127.0.0.1' }
    const server = run(program, words, { env: { ...env, ...local }, detached: true, reject: false, all: true })
    const printed = printedBy(server)
    const get = (path: string) => fetch(`http://127.0.0.1:${PORT}${path}`).then((reply) => reply.text(), String)
    try {
      await use((path, text) =>
        expect
          .poll(async () => `${await get(path)}\n${printed()}`, { timeout: 120_000, interval: 300 })
          .toContain(text),
      )
    } finally {
      if (server.exitCode === null) process.kill(-server.pid!, 'SIGKILL')
      await server
    }
  }

  /** Moves these to a folder of their own and deletes the rest, as a deployment does. */
  function deploy(...paths: string[]) {
    const away = workspace()
    for (const path of paths) {
      mkdirSync(dirname(away.path(path)), { recursive: true })
      renameSync(project.path(path), away.path(path))
    }
    project.remove('')
    return away
  }

  return { ...project, run, serving, deploy }
}

export async function installed(packages: string[], files: Record<string, string> = {}) {
  const project = workspace({ 'package.json': '{ "name": "shop", "version": "1.0.0", "type": "module" }', ...files })
  await project.run`npm install --save-dev ${packages} ${inject('tarball')}`
  return project
}
