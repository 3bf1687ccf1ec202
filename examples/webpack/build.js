import phpNative from 'unplugin-php-native/webpack'
import webpack from 'webpack'

const config = {
  mode: 'production',
  target: 'node20',
  entry: './src/main.js',
  output: { filename: 'main.cjs', clean: true },
  plugins: [phpNative()],
}

webpack(config, (error, stats) => {
  if (error) throw error
  console.log(stats.toString('minimal'))
  process.exitCode = stats.hasErrors() ? 1 : 0
})
