import { isOfExtension, testFixtures } from './helpers/fixtures.ts'

testFixtures('dev', isOfExtension)
testFixtures('release', isOfExtension)
