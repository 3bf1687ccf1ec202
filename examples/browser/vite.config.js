import phpNative from 'unplugin-php-native/vite'
import { defineConfig } from 'vite'

export default defineConfig({
  // Anyone who opens the page can download this entry's code.
  plugins: [phpNative({ browser: ['src/markdown.php'] })],
})
