import { createHash } from 'node:crypto'
import fs from 'node:fs'
import { dirname } from 'node:path'
import { pathToFileURL } from 'node:url'
import { afterEach, expect, test, vi } from 'vitest'
import { locate } from '../../runtime/js/locate.ts'
import { temporaryProject } from '../helpers/project.ts'

const program = '#!/bin/sh\necho hello\n'
const label = `php-native-binary:${createHash('sha256').update(program).digest('hex').slice(0, 32)}:0:tool.php`

function deployed(files: Record<string, string>, chunk: string) {
  const project = temporaryProject(files)
  vi.stubEnv('TMPDIR', project.path('tmp'))
  vi.stubEnv('XDG_CACHE_HOME', project.path('cache'))
  return { ...project, locate: () => locate(label, (at) => at(project.path(chunk), 'tool')) }
}

afterEach(() => {
  vi.unstubAllEnvs()
  vi.restoreAllMocks()
})

test('finds the file from a chunk that was imported with a query', () => {
  const app = deployed({ 'a#b/tool': program }, '')
  const chunk = `${pathToFileURL(app.path('a#b/js/main.js'))}?time=1`
  expect(locate(label, (at) => at(`${chunk}/../../tool`))).toBe(app.path('a#b/tool'))
})

test('prefers the unpacked twin of a file in an asar archive', () => {
  const app = deployed({ 'app.asar.unpacked/dist/tool': program }, 'app.asar/dist/main.js')
  expect(app.locate()).toBe(app.path('app.asar.unpacked/dist/tool'))
})

test('copies a file out of an archive, and replaces a copy that was changed', () => {
  const app = deployed({ 'app.asar/tool': program }, 'app.asar/main.js')
  const copy = app.locate()
  expect(dirname(dirname(copy))).toBe(app.path('tmp'))
  expect(fs.statSync(dirname(copy)).mode & 0o777).toBe(0o700)
  fs.writeFileSync(copy, 'changed')
  expect(fs.readFileSync(app.locate(), 'utf8')).toBe(program)
})

test('copies a file out of a read-only folder, but not into one that others can write to', () => {
  const app = deployed({ 'dist/tool': program, [`tmp/php-native-${process.getuid!()}/other`]: '' }, 'dist/main.js')
  fs.chmodSync(app.path(`tmp/php-native-${process.getuid!()}`), 0o777)
  vi.spyOn(fs, 'chmodSync').mockImplementation(() => {
    throw new Error('EROFS')
  })
  const copy = app.locate()
  expect(copy).toContain(app.path('cache'))
  expect(fs.statSync(copy).mode & 0o100).toBe(0o100)
})

test('refuses to copy a file that is not the one built', () => {
  expect(deployed({ 'app.asar/tool': 'other' }, 'app.asar/main.js').locate).toThrow('not the executable that was built')
})
