import { copyFileSync } from 'node:fs'
import phpNative from 'unplugin-php-native/webpack'
import webpack from 'webpack'

const config = {
  mode: 'production',
  entry: './src/main.js',
  output: { filename: 'src/main.js', publicPath: '', clean: true },
  plugins: [phpNative({ browser: ['src/markdown.php'] })],
}

webpack(config, (error, stats) => {
  if (error) throw error
  console.log(stats.toString('minimal'))
  if (stats.hasErrors()) process.exitCode = 1
  else copyFileSync('index.html', 'dist/index.html')
})
