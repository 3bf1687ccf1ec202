// Runs the bundle after every build. Edit src/primes.php and see.
import { spawnSync } from 'node:child_process'
import { context } from 'esbuild'
import phpNative from 'unplugin-php-native/esbuild'

const run = ({ errors }) => {
  if (errors.length === 0) spawnSync(process.execPath, ['dist/main.js'], { stdio: 'inherit' })
}

const build = await context({
  entryPoints: ['src/main.js'],
  outdir: 'dist',
  bundle: true,
  platform: 'node',
  format: 'esm',
  logLevel: 'info',
  // esbuild does not tell plugins that it is watching, so the mode that builds fast is asked for.
  plugins: [phpNative({ mode: 'dev' }), { name: 'run', setup: ({ onEnd }) => onEnd(run) }],
})

if (process.argv.includes('--once')) await build.rebuild().finally(build.dispose)
else await build.watch()
