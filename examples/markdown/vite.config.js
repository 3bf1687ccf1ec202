import phpNative from 'unplugin-php-native/vite'
import { defineConfig } from 'vite'

export default defineConfig({
  plugins: [phpNative()],
  build: { ssr: 'src/server.ts' },
})
