import { countPrimes } from './primes.php?native'

console.log(`${await countPrimes(1_000_000)} primes below a million`)
