// One area in one mode:   npx vitest run fixtures.test -t 'dev AREA/'
import { testFixtures } from './helpers/fixtures.ts'

testFixtures({ slow: false })
