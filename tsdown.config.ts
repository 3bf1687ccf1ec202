// Development dependencies that the source imports are inlined, because one file loads faster than a package's many.
import { defineConfig } from 'tsdown'

export default defineConfig({
  entry: { index: 'src/index.ts' },
  platform: 'node',
  target: 'node20.19',
  fixedExtension: false,
  dts: false,
  deps: { onlyBundle: false },
})
