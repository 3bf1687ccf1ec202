import { appendFileSync, renameSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, onTestFinished, test } from 'vitest'
import { type Bundler, bundlers, log, type Setup } from './bundlers.ts'
import { binariesIn, expected, fixtureProject, greeter, main, runNode, script, tool } from './project.ts'

/** Starts a watcher. `shows` waits for the latest build's errors, or else its bundle's output, to hold a text. */
async function watching({ watch }: Bundler, setup: Setup) {
  const state = { builds: 0, latest: Promise.resolve('no build yet') }
  const stop = await watch(setup, (errors) => {
    state.builds++
    state.latest = errors ? Promise.resolve(errors) : runNode(`${setup.root}/dist/js/main.mjs`).catch(String)
  })
  onTestFinished(async () => void (await stop()))
  // Rollup misses an edit that comes before it watches, and does not say when that is. So save until it builds again.
  await expect.poll(() => state.builds).toBeGreaterThan(0)
  let turn = 0
  const buildsWhileSaving = () => {
    if (turn++ % 50 === 0) appendFileSync(`${setup.root}/src/main.js`, '\n')
    return state.builds
  }
  await expect.poll(buildsWhileSaving).toBeGreaterThan(1)

  const shows = async (text: string) => {
    await expect.poll(() => state.latest).toContain(text)
    // Some watchers start on a build's files only after reporting it.
    await sleep(100)
  }
  return { state, shows }
}

const compiledEntries = () => log.splice(0).flatMap((line) => /(\w+\/tool)\.php: built/.exec(line)?.[1] ?? [])

test('Rollup sees a file that appears during its first build', async () => {
  const project = fixtureProject({
    'src/second/tool.php': "<?php echo class_exists('App\\Late') ? 'with' : 'without';",
  })
  let isFirst = true
  async function buildEnd() {
    if (!isFirst) return
    isFirst = false
    project.write('lib/Late.php', '<?php namespace App; class Late {}')
    // Long enough for the first signal to go unheard.
    await sleep(200)
  }
  let latest = Promise.resolve('')
  const { watch } = bundlers.find(({ name }) => /rollup/i.test(name))!
  const stop = await watch({ root: project.root, plugins: [{ name: 'late', buildEnd }] }, () => {
    latest = runNode(project.path('dist/js/main.mjs')).catch(String)
  })
  onTestFinished(async () => void (await stop()))
  await expect.poll(() => latest).toMatch(/with$/m)
})

describe.each(bundlers)('$name', (bundler) => {
  test('follows edits, and compiles only what they touch', async () => {
    const project = fixtureProject({ 'src/first/name.php': '<?php const = ;' })
    const { shows } = await watching(bundler, { root: project.root })
    await shows('syntax error')
    project.write('src/first/name.php', "<?php const NAME = 'world';")
    await shows(expected)

    compiledEntries()
    project.write('src/main.js', `${main}console.log('edited')`)
    await shows('edited')
    expect(compiledEntries()).toEqual([])

    project.write('saved.tmp', greeter('goodbye'))
    renameSync(project.path('saved.tmp'), project.path('lib/Text/Greeter.php'))
    await shows('goodbye world, second')
    expect(compiledEntries()).not.toContain('second/tool')
    expect(binariesIn(project.path('dist'))).toHaveLength(2)

    project.write('other/Text/Greeter.php', greeter('moved'))
    project.write('composer.json', JSON.stringify({ autoload: { 'psr-4': { 'App\\': 'other/' } } }))
    await shows('moved world')

    project.remove('src/second/tool.php')
    await shows('tool.php')
    project.write('src/second/tool.php', "<?php echo 'restored';")
    await shows('restored')
  })

  test('follows an entry that nothing imports', async () => {
    const imports = "const tool = process.argv[1].replace('js/main.mjs', 'greet')"
    const project = fixtureProject({ 'src/main.js': script(imports, 'tool') })
    const { shows } = await watching(bundler, {
      root: project.root,
      options: { entries: { greet: 'src/first/tool.php' } },
    })
    await shows('hello world')
    project.write('lib/Text/Greeter.php', greeter('goodbye'))
    await shows('goodbye world')
  })

  test('sees files appear and go, in an autoload folder that holds the output', async () => {
    const probe = "echo class_exists(App\\Deep\\Extra::class) ? ' with' : ' without';\n"
    const project = fixtureProject({
      'composer.json': JSON.stringify({ autoload: { 'psr-4': { 'App\\': '' } } }),
      'Text/Greeter.php': greeter('hello'),
      'src/first/tool.php': tool + probe,
      'src/second/tool.php': "<?php require __DIR__ . '/later/file.php';",
    })
    const { shows, state } = await watching(bundler, { root: project.root })
    await shows('later/file.php')
    project.write('src/second/later/file.php', "<?php echo 'late';")
    await shows('hello world without, late')
    project.write('Deep/Extra.php', '<?php namespace App\\Deep; class Extra {}')
    await shows('hello world with, late')
    renameSync(project.path('Deep/Extra.php'), project.path('Deep/Other.php'))
    await shows('hello world without, late')

    // Writing the output may cost a few more builds, but not an endless run of them.
    const buildsInAWhile = async (before = state.builds) => (await sleep(500)) ?? state.builds - before
    await expect.poll(() => buildsInAWhile()).toBe(0)
  })
})
