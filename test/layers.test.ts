// The compiler's folders import one way, from later stages to earlier ones.
import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { globSync } from 'tinyglobby'
import { expect, test } from 'vitest'

// biome-ignore format: one list, in order
const layers = [
  'thresholds.ts', '../runtime/js/', 'paths.ts', 'manifests.ts', 'options.ts', 'systems.ts', 'syntax/source.ts', 'diagnostics/', 'syntax/', 'program/', 'check/', 'backend/', 'ir/',
  'toolchain/', 'lower/', 'analysis/', 'optimize/', 'codegen/',
]
const source = join(import.meta.dirname, '../src')

/** Whatever drives the compiler comes after all of it. */
function layerOf(path) {
  const index = layers.findIndex((layer) => path.startsWith(layer))
  return index < 0 ? layers.length : index
}

const imports = globSync('**/*.ts', { cwd: source }).flatMap((file) =>
  Array.from(readFileSync(join(source, file), 'utf8').matchAll(/from '(\.[^']*)'/g), ([, path]) => [
    file,
    join(dirname(file), path),
  ]),
)

test('no file imports a later layer', () => {
  expect(imports.length).toBeGreaterThan(500)
  expect(imports.filter(([file, imported]) => layerOf(imported) > layerOf(file))).toEqual([])
})

test('the back end knows nothing of PHP', () => {
  expect(
    imports.filter(
      ([file, imported]) => file.startsWith('backend/') && layerOf(imported) > 0 && !imported.startsWith('backend/'),
    ),
  ).toEqual([])
})
