// One area in one mode:   npx vitest run fixtures.test -t 'dev AREA/'
import { isOfExtension, testFixtures } from './helpers/fixtures.ts'

for (const mode of ['dev', 'release']) testFixtures(mode, (name) => !isOfExtension(name))
