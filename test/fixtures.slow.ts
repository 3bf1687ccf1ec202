import { testFixtures } from './helpers/fixtures.ts'

testFixtures({ slow: true })
