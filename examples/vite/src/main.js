import { execFileSync } from 'node:child_process'
import report from '../php/report.php?native'

const log = process.argv[2] ?? 'access.log'
const { requests, skipped, statuses, routes } = JSON.parse(execFileSync(report, [log], { encoding: 'utf8' }))

console.log(`${requests} requests in ${log} (${skipped} unreadable)`)
console.table(statuses)
console.table(routes)
