// Runs a PHP file under @php-wasm/node: `node php-wasm.mjs PROJECT FILE`, where PROJECT has that package installed.
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { resolve } from 'node:path'

const [project, file] = process.argv.slice(2)
const require = createRequire(resolve(project, 'package.json'))
const { PHP } = require('@php-wasm/universal')
const { loadNodeRuntime } = require('@php-wasm/node')

const php = new PHP(await loadNodeRuntime('8.5', { emscriptenOptions: { processId: 1 } }))
php.writeFile('/main.php', readFileSync(file))
const { bytes } = await php.run({
  code: "<?php ini_set('memory_limit', '-1'); $argv = ['main.php']; $argc = 1; require '/main.php';",
})
process.stdout.write(bytes, () => process.exit())
