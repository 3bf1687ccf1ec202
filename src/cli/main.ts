#!/usr/bin/env node
// The command line. Each command is loaded on demand, since start-up is a good part of a small build.
//
// Exit status: 1 the program was refused, 2 bad usage or toolchain, 70 a fault in the compiler.
import Module from 'node:module'
import { setFlagsFromString } from 'node:v8'
import packageInfo from '../../package.json' with { type: 'json' }
import { helpText, type Invocation, parseCommandLine } from './arguments.ts'
import { reportFailure } from './failure.ts'

// A build is over before inlining pays for itself, and V8's optimiser would take a core from the assembler.
setFlagsFromString('--no-turbo-inlining')
setFlagsFromString('--semi-space-growth-factor=16')
// Or a large build's heap would grow to four times what it holds.
setFlagsFromString('--heap-growing-percent=70')

// From Node 22 on, this saves parsing the compiler at every start.
;(Module as { enableCompileCache?(): void }).enableCompileCache?.()

async function execute(invocation: Invocation): Promise<number> {
  switch (invocation.command) {
    case 'build':
    case 'check':
    case 'run':
      return (await import('./build.ts'))[invocation.command](invocation)
    case 'watch':
      return (await import('./watch.ts')).watch(invocation)
    case 'types':
      return (await import('./types.ts')).types(invocation)
    case 'doctor':
      return (await import('./doctor.ts')).doctor(invocation)
    case 'clean':
      return (await import('./clean.ts')).clean(invocation)
  }
}

// A reader such as `head` may stop listening.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error
})

try {
  const invocation = parseCommandLine(process.argv.slice(2))
  if (invocation === 'help') process.stdout.write(helpText())
  else if (invocation === 'version') console.log(packageInfo.version)
  else process.exitCode = await execute(invocation)
} catch (error) {
  process.exitCode = reportFailure(error)
}
