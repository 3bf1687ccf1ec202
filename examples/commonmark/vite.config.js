import phpNative from 'unplugin-php-native/vite'
import { defineConfig } from 'vite'

export default defineConfig({
  plugins: [phpNative({ exportClass: ['League\\CommonMark\\GithubFlavoredMarkdownConverter as Converter'] })],
  build: { ssr: 'src/main.ts', target: 'node20' },
})
