// The bundles, the command line and the plugin, under Node for Windows. WINDOWS_NODE names its node.exe.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'esbuild'
import { execa } from 'execa'
import { describe, expect, test } from 'vitest'
import phpNative from '../../dist/esbuild.js'
import { packageRoot } from '../../src/paths.ts'
import { temporaryProject } from '../helpers/index.ts'
import { hasWine, nodeUnderWine, windowsPath } from './wine.ts'

const cli = windowsPath(join(packageRoot, 'dist/cli.js'))
const urlOf = (path) => JSON.stringify(`file:///Z:${join(packageRoot, path)}`)
const projectWith = (files) => temporaryProject(files, 'php-native é ')

const library = `<?php
  #[Native\\Export] function shout(string $text): string { echo strlen($text), " é\\n"; return strtoupper($text); }
  #[Native\\Export] function each(callable $visit): int { return $visit(20) + 1; }
  #[Native\\Export] function quit(): void { fwrite(STDERR, 'gone'); exit(3); }
  #[Native\\Export] function processId(): int { return getmypid(); }
  #[Native\\Export] function spin(): void { while (true); }
  #[Native\\Export] function linger(): void {
      register_shutdown_function(function () { usleep(200_000); file_put_contents('farewell', 'bye'); });
  }`

const waiting = `async function until(isSo) { while (!isSo()) await new Promise((resolve) => setTimeout(resolve, 20)) }
  const isRunning = (pid) => { try { return process.kill(pid, 0) } catch { return false } }`

/** Prints its number, and ends with its input. */
const patientProgram = (number) => `<?php echo ${number}; fgets(STDIN);`
const starting = `async function start(path) {
  const child = spawn(path)
  return { child, printed: String((await once(child.stdout, 'data'))[0]) }
}`

describe.runIf(hasWine)('under Wine', () => {
  const node = hasWine && nodeUnderWine()

  async function bundled(script, options = {}) {
    const project = projectWith({ 'main.js': script, 'text.php': library, 'hello.php': '<?php echo "hi $argv[1]";' })
    const plugins = [phpNative({ target: 'windows-x86_64', mode: 'dev', types: false, ...options })]
    const settings = { bundle: true, platform: 'node', format: 'esm', logLevel: 'silent', plugins }
    await build({ ...settings, absWorkingDir: project.root, entryPoints: ['main.js'], outfile: 'dist/main.mjs' })
    return (...args) => node(project.root, 'dist/main.mjs', ...args)
  }

  test.each([false, true])('a bundle spawns the executable and calls exports, with inline: %s', async (inline) => {
    const run = await bundled(
      `import { execFileSync } from 'node:child_process'
      import hello from './hello.php?native'
      import * as php from './text.php?native'
      const failureOf = (call) => { try { call() } catch (error) { return [error.name, error.status, error.stderr] } }
      const lines = []
      php.$onOutput((line) => lines.push(line))
      console.log(JSON.stringify([
        execFileSync(hello, ['é "x"'], { encoding: 'utf8' }),
        await php.shout('a'),
        php.$sync.shout('b'.repeat(3e6)) === 'B'.repeat(3e6),
        [...lines],
        await php.each(async (number) => number * 2),
        failureOf(() => php.$sync.quit()),
        failureOf(() => php.$sync.$with({ timeout: 50 }).spin())[0],
        await php.shout('c'),
      ]))`,
      { inline },
    )
    expect(await run()).toBe('["hi é \\"x\\"","A",true,["1 é","3000000 é"],41,["Error",3,"gone"],"TimeoutError","C"]\n')
  })

  test('an idle child ends in order after Node, and a busy one does not outlive a killed Node', async () => {
    const run = await bundled(`import { spawn, spawnSync } from 'node:child_process'
      import { once } from 'node:events'
      import { existsSync } from 'node:fs'
      import * as php from './text.php?native'
      ${waiting}
      const [, script, role] = process.argv
      if (role === 'idle') await php.linger()
      else if (role === 'busy') await Promise.all([php.processId().then((id) => console.log('%d', id)), php.spin()])
      else {
        spawnSync(process.execPath, [script, 'idle'])
        await until(() => existsSync('farewell'))
        const busy = spawn(process.execPath, [script, 'busy'])
        const child = Number((await once(busy.stdout, 'data'))[0])
        console.log(isRunning(child))
        busy.kill()
        await until(() => !isRunning(child))
        console.log('ended')
      }`)
    expect(await run()).toBe('true\nended\n')
  })

  test('the command line builds a Composer project that runs elsewhere', async () => {
    const project = projectWith({
      'app/composer.json': JSON.stringify({ autoload: { 'psr-4': { 'App\\': 'src/' }, classmap: ['old'] } }),
      'app/src/Deep/Greeter.php': '<?php namespace App\\Deep; class Greeter { const TEXT = "class"; }',
      'app/old/any.php': '<?php class Old { const TEXT = "map"; }',
      'app/parts/one.php': '<?php return "part";',
      'app/data/word.txt': 'data',
      'app/bin/tool.php': `<?php require dirname(__DIR__) . '/vendor/autoload.php';
        echo App\\Deep\\Greeter::TEXT, ' ', Old::TEXT, ' ', require(__DIR__ . "\\\\..\\\\parts\\\\$argv[1].php"), ' ';
        echo file_get_contents(__DIR__ . '/../data/word.txt');`,
    })
    const words = ['build', 'bin\\tool.php', '--mode', 'dev', '--embed', 'data\\*', '-o', '..\\out\\tool']
    expect(await node(project.path('app'), cli, ...words)).not.toMatch(/warning|error|failed/)
    project.remove('app')
    const spawning = `child_process.execFileSync('out/tool', ['one'], { encoding: 'utf8' })`
    expect(await node(project.root, '-p', spawning)).toBe('class map part data\n')
  })

  test('watch replaces an executable that is running', async () => {
    const project = projectWith({
      'tool.php': patientProgram(1),
      'main.mjs': `import { spawn } from 'node:child_process'
        import { once } from 'node:events'
        import { writeFileSync } from 'node:fs'
        ${waiting}
        ${starting}
        const watcher = spawn(process.execPath, [${JSON.stringify(cli)}, 'watch', 'tool.php'])
        let log = ''
        watcher.stderr.on('data', (chunk) => (log += chunk))
        await until(() => /Built|php-native:/.test(log))
        const first = await start('tool.exe')
        log = ''
        writeFileSync('tool.php', ${JSON.stringify(patientProgram(2))})
        await until(() => /Built|php-native:/.test(log))
        console.log(first.printed, (await start('tool.exe')).printed, isRunning(first.child.pid))
        process.exit()`,
    })
    expect(await node(project.root, 'main.mjs')).toBe('1 2 true\n')
    expect(readdirSync(project.root).filter((name) => name.startsWith('tool'))).toEqual(['tool.exe', 'tool.php'])
  })

  test('the plugin builds over a running executable, and writes types that tsc finds', async () => {
    const compilerOptions = { module: 'nodenext', target: 'es2022', strict: true, noEmit: true, types: [] }
    const project = projectWith({
      'php/text.php': library,
      'tool.php': patientProgram(1),
      'main.js': `import { shout } from './php/text.php?native'; shout('a').then(console.log)`,
      'tsconfig.json': JSON.stringify({ compilerOptions }),
      'a.ts': `/// <reference path="${join(packageRoot, 'client.d.ts')}" />
        import path, { shout } from './php/text.php?native'
        export const texts: Promise<string> = shout(path)
        // @ts-expect-error
        shout(1)`,
      'build.mjs': `import { execFileSync, spawn } from 'node:child_process'
        import { once } from 'node:events'
        import { writeFileSync } from 'node:fs'
        import webpack from ${urlOf('node_modules/webpack/lib/index.js')}
        import phpNative from ${urlOf('dist/webpack.js')}
        ${starting}
        const plugins = [phpNative({ entries: { tool: 'tool.php' } })]
        const config = { mode: 'development', target: 'node', entry: './main.js', output: { clean: true }, plugins }
        const build = () => new Promise((resolve) => webpack({ ...config, infrastructureLogging: { level: 'none' } },
          (error, stats) => resolve(process.stdout.write(String(error ?? stats.toString('errors-only'))))))
        await build()
        const first = await start('dist/tool.exe')
        writeFileSync('tool.php', ${JSON.stringify(patientProgram(2))})
        await build()
        const printed = execFileSync(process.execPath, ['dist/main.js'], { encoding: 'utf8', stdio: 'pipe' })
        console.log(first.printed, (await start('dist/tool.exe')).printed, printed.trim())
        process.exit()`,
    })
    expect(await node(project.root, 'build.mjs')).toBe('1 2 A\n')
    expect(readdirSync(project.path('php'))).toEqual(['text.php', 'text.php-native.d.ts'])
    expect((await execa('tsc', ['-p', project.root], { preferLocal: true, reject: false })).stdout).toBe('')
  })
})
