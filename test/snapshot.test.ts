import { utimesSync } from 'node:fs'
import { expect, test } from 'vitest'
import { resolveOptions } from '../src/options.ts'
import { BuildStart, Snapshot } from '../src/watch/snapshot.ts'
import { temporaryProject } from './helpers/project.ts'

test.each([
  ['main', false],
  ['added.php', true],
])('writing %s to a watched folder during a build makes it stale: %s', (name, isStale) => {
  const project = temporaryProject({ 'main.php': '<?php' })
  const inputs = { files: [project.path('main.php')], directories: [project.root], missing: [] }
  const start = new BuildStart(inputs.files, inputs.directories)
  project.write(name, '')
  // File times are too coarse to be sure that the write has changed the folder's.
  utimesSync(project.root, 1, 1)
  const snapshot = new Snapshot(inputs, start, resolveOptions({ embed: ['*'] }), [project.path('main')])
  expect(snapshot.isStale()).toBe(isStale)
})
