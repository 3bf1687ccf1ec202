// `CC='distcc cc'` and `CC='sccache cc'`, each against a server of its own on loopback.
import { execFileSync } from 'node:child_process'
import { chmodSync, readdirSync } from 'node:fs'
import { execa } from 'execa'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { findProgram } from '../../src/toolchain/run.ts'
import { buildUnit, printingUnit } from '../backend/build.ts'
import { printedBy, runCli, stopAfterTest } from '../helpers/cli.ts'
import { temporaryProject } from '../helpers/index.ts'
import { freePort } from '../helpers/port.ts'

afterEach(() => vi.unstubAllEnvs())

/** Hot, warm and cold code and data, none of which the cache has seen. */
const programNamed = (name) => `<?php
  function sum_${name}(int $count): int { for ($i = $sum = 0; $i < $count; $i++) $sum += $i % 7; return $sum; }
  function refuse_${name}(): never { throw new Exception('${name}'); }
  echo $argc > 5 ? refuse_${name}() : sum_${name}(1000 * $argc);`

test.runIf(findProgram('distccd'))('distcc runs as many compiles on its server as --jobs allows', async () => {
  const jobs = 3
  const project = temporaryProject({ 'main.php': programNamed(Date.now()) })
  const build = (env, ...words) => runCli(project, ['run', 'main.php', '--mode', 'release', ...words], { env })
  // The runtime is compiled here, since its first files wait for each other.
  await build({})

  // The server's compiler goes on only when enough others have started.
  const server = temporaryProject({ 'started/.keep': '' })
  const started = server.path('started')
  const wait = `until [ "$(ls ${started} | wc -l)" -ge ${jobs} ]; do sleep 0.1; done`
  server.write('cc', `#!/bin/sh\ntouch ${started}/$$\ntimeout 60 sh -c '${wait}' && exec ${findProgram('cc')} "$@"\n`)
  server.write('compilers', `${server.path('cc')}\n`)
  // Started by root, it becomes another user.
  for (const path of [server.root, started, server.path('cc')]) chmodSync(path, 0o777)
  const port = await freePort()
  const address = ['--listen', '127.0.0.1', '--allow', '127.0.0.1', '--port', port]
  const daemon = execa('distccd', ['--daemon', '--no-detach', '--log-stderr', '--verbose', '--jobs', '8', ...address], {
    env: { DISTCC_CMDLIST: server.path('compilers') },
    all: true,
    reject: false,
  })
  stopAfterTest(daemon)
  const log = printedBy(daemon)
  await expect.poll(log).toContain('listening on')

  const distcc = {
    // Each tier is then a file of C, however small the program.
    PHP_NATIVE_EMITTER: 'c',
    CC: 'distcc cc',
    DISTCC_HOSTS: `127.0.0.1:${port}/8`,
    DISTCC_DIR: temporaryProject().root,
    DISTCC_FALLBACK: '0',
    DISTCC_NO_REWRITE_CROSS: '1',
  }
  const { stdout, stderr } = await build(distcc, '--jobs', String(jobs))
  expect(stdout, stderr).toBe('2997')
  expect(readdirSync(started).length).toBeGreaterThan(jobs)
})

test.runIf(findProgram('sccache'))('sccache shares compiles between caches, and changes no byte', async () => {
  const project = temporaryProject()
  const hashWith = async (cache) => {
    vi.stubEnv('PHP_NATIVE_CACHE_DIR', project.path(cache))
    return (await buildUnit(printingUnit(), { mode: 'release' })).hash
  }
  // So that the program is C as well as the runtime.
  vi.stubEnv('PHP_NATIVE_EMITTER', 'c')
  const plain = await hashWith('plain')

  const env = { ...process.env, SCCACHE_DIR: project.path('sccache'), SCCACHE_SERVER_PORT: await freePort() }
  const sccache = (...args) => execFileSync('sccache', args, { env, encoding: 'utf8', stdio: 'pipe' })
  const count = (kind) => JSON.parse(sccache('--show-stats', '--stats-format=json')).stats[kind].counts['C/C++'] ?? 0
  sccache('--start-server')
  onTestFinished(() => void sccache('--stop-server'))
  vi.stubEnv('SCCACHE_SERVER_PORT', env.SCCACHE_SERVER_PORT)
  vi.stubEnv('CC', 'sccache cc')

  expect(await hashWith('first')).toBe(plain)
  const compiled = count('cache_misses')
  expect(compiled).toBeGreaterThan(1)
  expect(await hashWith('second')).toBe(plain)
  expect([count('cache_hits'), count('cache_misses')]).toEqual([compiled, compiled])
})
