// One area in one mode:   npx vitest run fixtures.test -t 'dev AREA/'
import { isOfExtension, testFixtures } from './helpers/fixtures.ts'

testFixtures('dev')
testFixtures('release', (name) => !isOfExtension(name))
