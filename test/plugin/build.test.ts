import { chmodSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs'
import { basename } from 'node:path'
import { execa } from 'execa'
import { describe, expect, test } from 'vitest'
import { bundlers, log } from './bundlers.ts'
import { binariesIn, expected, filesIn, fixtureProject, greeter, keepRunning, runNode, script } from './project.ts'

describe.each(bundlers)('$name', ({ name, build }) => {
  test.each(['es', 'cjs'] as const)('%s output runs after a move, with the sources gone', async (format) => {
    const project = fixtureProject()
    expect(await build({ root: project.root, format })).toBe('')
    renameSync(project.path('dist'), project.path('moved #é'))
    for (const source of ['src', 'lib', 'composer.json']) project.remove(source)
    const binaries = binariesIn(project.path('moved #é'))
    expect(binaries.map((file) => statSync(file).mode & 0o111)).toEqual([0o111, 0o111])
    for (const file of binaries) expect(basename(file)).toMatch(/^tool-[\w-]{10,}$/)
    expect(await runNode(project.path(`moved #é/js/main.${format === 'es' ? 'mjs' : 'cjs'}`))).toBe(expected)
  })

  test('restores a lost executable bit, and names a missing executable', async () => {
    const project = fixtureProject()
    await build({ root: project.root })
    const binaries = binariesIn(project.path('dist'))
    for (const file of binaries) chmodSync(file, 0o644)
    expect(await runNode(project.path('dist/js/main.mjs'))).toBe(expected)
    for (const file of binaries) rmSync(file)
    const error = await runNode(project.path('dist/js/main.mjs')).catch((failure) => failure.stderr)
    expect(error).toMatch(/src\/first\/tool\.php is missing/)
    expect(binaries.some((file) => error.includes(file))).toBe(true)
  })

  test('builds again while the executables run, entries included', async () => {
    const project = fixtureProject()
    const config = /pack/.test(name) ? { output: { compareBeforeEmit: false } } : {}
    const setup = { root: project.root, config, options: { entries: { 'bin/greet': 'src/first/tool.php' } } }
    await build(setup)
    expect((await execa(project.path('dist/bin/greet'))).stdout).toBe('hello world')
    for (const file of binariesIn(project.path('dist'))) await keepRunning(file)
    await build(setup)
    await keepRunning(project.path('dist/bin/greet'))
    project.write('lib/Text/Greeter.php', greeter('goodbye'))
    await build(setup)
    expect((await execa(project.path('dist/bin/greet'))).stdout).toBe('goodbye world')
    expect(await runNode(project.path('dist/js/main.mjs'))).toBe('goodbye world, second')
  })

  test('rewrites new URL(), but not in a comment or a string', async () => {
    const imports = `import { fileURLToPath } from 'node:url'
      // new URL('./absent.php?native', import.meta.url)
      console.log("new URL('./absent.php?native', import.meta.url)".length)
      const url = new URL(
        'first/tool.php?native', import.meta.url)`
    const project = fixtureProject({ 'src/main.js': script(imports, 'fileURLToPath(url)') })
    await build({ root: project.root })
    expect(await runNode(project.path('dist/js/main.mjs'))).toBe('47\nhello world')
  })

  test('a browser build gives URLs, and ships no PHP source', async () => {
    const project = fixtureProject({
      'src/main.js': `import first from './first/tool.php?native'
        console.log(first + '\\n' + new URL('./second/tool.php?native', import.meta.url))`,
    })
    log.length = 0
    await build({ root: project.root, browser: true, config: name === 'vite' ? { base: './' } : {} })
    const urls = (await runNode(project.path('dist/js/main.mjs'))).split('\n')
    expect(await Promise.all(urls.map(async (url) => (await execa(new URL(url))).stdout))).toEqual([
      'hello world',
      'second',
    ])
    for (const file of filesIn(project.path('dist')))
      expect(readFileSync(file, 'latin1')).not.toMatch(/only the source|echo 'second'|data:app/)
    if (name !== 'esbuild')
      expect(log.join('\n')).toMatch(/tool\.php: built \(dev, \w+-\w+, [\d.]+ [kM]B\).*becomes public/)
  })

  test.each(["'./second/tool.php?native&v=1'", `\`./\${process.title}.php?native\``])(
    'refuses new URL(%s)',
    async (path) => {
      const { root } = fixtureProject({ 'src/main.js': `console.log(new URL(${path}, import.meta.url))` })
      await expect(build({ root, browser: true })).rejects.toThrow(/exactly \?native|plain string/)
    },
  )

  test('reports every error with its file, line and frame', async () => {
    const project = fixtureProject({ 'src/first/name.php': '<?php\n$one = ;\necho 1;\n$two = ;\n' })
    const { message } = await build({ root: project.root }).catch((error) => error)
    for (const part of ['name.php:2', 'syntax error', '$one = ;', 'name.php:4', '$two = ;'])
      expect(message).toContain(part)
  })

  test('reports warnings', async () => {
    const project = fixtureProject({
      'src/second/tool.php': '<?php\nfunction old($first = 1, $second) { return $first + $second; }\necho old(1, 2);',
    })
    expect(await build({ root: project.root })).toMatch(/Optional parameter \$first/)
  })

  test('takes along the executable of a package that was built and minified earlier', async () => {
    const library = fixtureProject({ 'src/main.js': "export { default as tool } from './first/tool.php?native'" })
    for (const format of ['es', 'cjs'] as const) {
      // Rollup alone reads no CommonJS.
      if (format === 'cjs' && name === 'rollup') continue
      const config = /pack/.test(name)
        ? { output: { library: { type: format === 'es' ? 'module' : 'commonjs2' } } }
        : {}
      await build({ root: library.root, format, minify: true, config })
      const built = library.path(`dist/js/main.${format === 'es' ? 'mjs' : 'cjs'}`)
      const app = fixtureProject({ 'src/main.js': script(`import { tool } from ${JSON.stringify(built)}`, 'tool') })
      await build({ root: app.root, format })
      library.remove('dist')
      expect(binariesIn(app.path('dist'))).toHaveLength(1)
      expect(await runNode(app.path(`dist/js/${basename(built)}`))).toBe('hello world')
    }
  })
})
