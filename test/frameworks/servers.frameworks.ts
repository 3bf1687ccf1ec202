// The web frameworks, each set up as docs/frameworks.md says. Most need Node 22 or later, and are skipped without it.
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { binariesIn, filesIn } from '../plugin/project.ts'
import { answer, call, documented, hasNode, installed, stock } from './project.ts'

const modern = test.runIf(hasNode(22))
const importing = (path: string) => `import { stock } from '${path}stock.php?native'\n`

type Project = Awaited<ReturnType<typeof installed>>

function expectPrivate(folder: string) {
  expect(binariesIn(folder)).toEqual([])
  expect(filesIn(folder).filter((file) => readFileSync(file, 'latin1').includes('brotliDecompressSync'))).toEqual([])
}

const servesEdits = (project: Project, command: string, path: string) =>
  project.serving(command, async (answers) => {
    await answers(path, answer)
    project.write('stock.php', stock.replace('left', 'sold'))
    await answers(path, 'tea sold')
    project.write('stock.php', stock)
  })

const replacing = (files: Record<string, string>, from: string | RegExp, to: string) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, text.replace(from, to)]))

/** A package that was built with the plugin, and that an application has installed. */
async function addBuiltPackage(project: Project) {
  project.write('built/greeting.php', "<?php #[Native\\Export] function greet(): string { return 'from a package'; }")
  project.write('built/index.js', "export { greet } from './greeting.php?native'")
  project.write(
    'built/build.mjs',
    `import phpNative from 'unplugin-php-native/rolldown'
    import { build } from ${JSON.stringify(import.meta.resolve('rolldown'))}
    const output = { file: 'node_modules/built/index.mjs' }
    await build({ input: 'built/index.js', platform: 'node', output, plugins: [phpNative()] })`,
  )
  await project.run`node built/build.mjs`
  project.remove('built')
  const manifest = { name: 'built', exports: './index.mjs', devDependencies: { 'unplugin-php-native': '*' } }
  project.write('node_modules/built/package.json', JSON.stringify(manifest))
  await project.run`npm pkg set devDependencies.built=*`
}

const astroPage = {
  'stock.php': stock,
  'src/pages/index.astro': `---\n${importing('../../')}---\n<p>{await ${call}}</p>`,
}

for (const [astro, adapter] of [
  [5, 9],
  [6, 10],
  [7, 11],
]) {
  test.runIf(astro === 5 || hasNode(22))(`Astro ${astro}, as a static site and as a server`, async () => {
    const project = await installed([`astro@${astro}`, `@astrojs/node@${adapter}`], astroPage)
    const [[name, config]] = Object.entries(documented('Astro'))
    project.write(name, config.replace(/output:.*\}\), /, ''))
    await project.run`astro build`
    expect(readFileSync(project.path('dist/index.html'), 'utf8')).toContain(answer)
    expectPrivate(project.path('dist'))
    project.write(name, config)
    await project.run`astro build`
    expectPrivate(project.path('dist/client'))
    await project
      .deploy('dist', 'node_modules')
      .serving('node dist/server/entry.mjs', (answers) => answers('/', answer))
  })
}

modern("Astro with Vercel's adapter", async () => {
  const config = replacing(documented('Astro'), /@astrojs\/node(.*)\{ mode: 'standalone' \}/s, '@astrojs/vercel$1')
  const project = await installed(['astro@7', '@astrojs/vercel@11'], { ...astroPage, ...config })
  await project.run`astro build`
  expectPrivate(project.path('.vercel/output/static'))
  expect(binariesIn(project.path('.vercel/output/functions'))).toHaveLength(1)
})

const svelteApp = {
  'stock.php': stock,
  'src/app.html': '<html><head>%sveltekit.head%</head><body><div>%sveltekit.body%</div></body></html>',
  'src/routes/+server.js': `${importing('../../')}export const GET = async () => new Response(await ${call})`,
}
const svelte = ['svelte@5', '@sveltejs/vite-plugin-svelte@7', 'vite@8']

modern.each([
  [2, 5],
  [3, 6],
])('SvelteKit %i', async (kit, adapter) => {
  const project = await installed([...svelte, `@sveltejs/kit@${kit}`, `@sveltejs/adapter-node@${adapter}`], {
    ...svelteApp,
    ...documented('SvelteKit'),
    'src/routes/built/+server.js':
      "import { greet } from 'built'\nexport const GET = async () => new Response(await greet())",
  })
  await addBuiltPackage(project)
  await servesEdits(project, 'vite dev --host 127.0.0.1 --port PORT', '/')
  await project.run`vite build`
  expectPrivate(project.path('build/client'))
  await project.deploy('build', 'package.json').serving('node build', async (answers) => {
    await answers('/', answer)
    await answers('/built', 'from a package')
  })
})

modern("SvelteKit with Vercel's adapter", async () => {
  const config = replacing(documented('SvelteKit'), 'adapter-node', 'adapter-vercel')
  const project = await installed([...svelte, '@sveltejs/kit@3', '@sveltejs/adapter-vercel@7'], {
    ...svelteApp,
    ...config,
  })
  await project.run`vite build`
  expectPrivate(project.path('.vercel/output/static'))
  expect(binariesIn(project.path('.vercel/output/functions'))).not.toEqual([])
})

modern('React Router, in either order', async () => {
  const router = ['react-router', '@react-router/dev', '@react-router/node', '@react-router/serve']
  const project = await installed([...router.map((name) => `${name}@8`), 'vite@8', 'react', 'react-dom'], {
    'package.json': JSON.stringify({ type: 'module', dependencies: { isbot: '^5' } }),
    'stock.php': stock,
    'app/routes.js': 'export default []',
    'app/root.jsx': `${importing('../')}export const loader = () => ${call}
      export default ({ loaderData }) => <html><body>{loaderData}</body></html>`,
  })
  const [[name, config]] = Object.entries(documented('React Router'))
  for (const text of [config, config.replace('phpNative(), reactRouter()', 'reactRouter(), phpNative()')]) {
    project.write(name, text)
    await project.run`react-router build`
    expectPrivate(project.path('build/client'))
    await project.serving('react-router-serve build/server/index.js', (answers) => answers('/', answer))
  }
})

const nitroRoute = (path: string) => `${importing(path)}export default defineEventHandler(() => ${call})`

modern("Nuxt, in a route and in the application's server code", async () => {
  const project = await installed(['nuxt@4'], {
    ...documented('Nuxt'),
    'stock.php': stock,
    'server/api/stock.js': nitroRoute('../../'),
    'app/app.vue': `<script setup>
      ${importing('../')}const text = useState('text', () => '')
      if (import.meta.server) text.value = await ${call}
      </script><template><p>{{ text }}</p></template>`,
  })
  await servesEdits(project, 'nuxt dev --no-fork --host 127.0.0.1 --port PORT', '/api/stock')
  await project.run`nuxt build`
  expectPrivate(project.path('.output/public'))
  await project.deploy('.output').serving('node .output/server/index.mjs', async (answers) => {
    for (const path of ['/', '/api/stock']) await answers(path, answer)
  })
})

modern('Nitro, in a plugin that loads before the entry', async () => {
  const project = await installed(['nitropack@2'], {
    ...documented('Nitro'),
    'stock.php': stock,
    'routes/index.js': nitroRoute('../'),
    'plugins/warm.js': `${importing('../')}export default defineNitroPlugin(() => void ${call})`,
  })
  await project.run`nitro build`
  await project.deploy('.output').serving('node .output/server/index.mjs', (answers) => answers('/', answer))
})

modern.each([
  [16, '--turbopack'],
  [16, '--webpack'],
  [15, '--turbopack'],
])('Next %i %s', async (version, bundler) => {
  const project = await installed([`next@${version}`, 'react', 'react-dom'], {
    ...documented('Next'),
    'stock.php': stock,
    'app/layout.js': 'export default ({ children }) => <html><body>{children}</body></html>',
    'app/page.js': `${importing('../')}export default async () => <p>{await ${call}}</p>`,
    'app/api/route.js': `${importing('../../')}export const GET = async () => new Response(await ${call})`,
    'pages/props.js': `${importing('../')}export default ({ text }) => <p>{text}</p>
      export const getServerSideProps = async () => ({ props: { text: await ${call} } })`,
  })
  const expected = { '/': answer, '/api': answer, '/props': answer }
  if (version >= 16) {
    await addBuiltPackage(project)
    project.write(
      'app/built/route.js',
      "import { greet } from 'built'\nexport const GET = async () => new Response(await greet())",
    )
    expected['/built'] = 'from a package'
  }
  await servesEdits(project, `next dev ${bundler} -H 127.0.0.1 -p PORT`, '/api')
  await project.run`next build ${bundler}`
  expectPrivate(project.path('.next/static'))
  await project.deploy('.next/standalone').serving('node .next/standalone/server.js', async (answers) => {
    for (const [path, text] of Object.entries(expected)) await answers(path, text)
  })
})
