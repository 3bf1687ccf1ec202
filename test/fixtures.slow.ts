import { isOfExtension, testFixtures } from './helpers/fixtures.ts'

testFixtures('release', isOfExtension)
