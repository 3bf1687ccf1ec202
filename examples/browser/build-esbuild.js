import { copyFileSync, rmSync } from 'node:fs'
import { build } from 'esbuild'
import phpNative from 'unplugin-php-native/esbuild'

rmSync('dist', { recursive: true, force: true })
await build({
  entryPoints: ['src/main.js'],
  outdir: 'dist/src',
  bundle: true,
  minify: true,
  format: 'esm',
  logLevel: 'info',
  plugins: [phpNative({ browser: ['src/markdown.php'] })],
})
copyFileSync('index.html', 'dist/index.html')
