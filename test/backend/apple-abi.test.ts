// Our Mach-O assembly and clang's call each other. No Mac is needed: only the spelling of directives and relocations
// is changed to ELF's, so the instructions that run on Linux are those that were written for Apple's convention.
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { launcherFor } from '../../scripts/emulator.ts'
import { emitAssembly } from '../../src/backend/assembly.ts'
import { findProgram } from '../../src/toolchain/run.ts'
import { temporaryProject } from '../helpers/project.ts'
import { unitOf } from './build.ts'
import { RoutineBuilder, symbol, word } from './random-unit.ts'

/** Parameters: w is a word, d a double and v a Value. x86-64 has six registers for words, and ARM64 has eight. */
const signatures = ['wwwwwwwwwww', 'wwwwvw', 'wwwwwvw', 'wwwwwwvw', 'wwwwwwwvw', 'ddddddddddw', 'vdvdvdvdvdwddddwd']
const cTypes = { w: 'long', d: 'double', v: 'Value' }

const valuesOf = (kind, index) => ({ w: [index + 1], d: [index + 0.5], v: [100 + index, 200 + index] })[kind]
const pair = (bits, tag) => ({ kind: 'pair', bits, tag })

const prelude = `typedef struct { long bits; unsigned long tag; } Value;
void show_word(long), show_double(double);
extern long table[] __attribute__((visibility("hidden")));`

const harness = `#include <stdio.h>
long table[] = {10, 20, 30};
void show_word(long word) { printf("%ld ", word); }
void show_double(double number) { printf("%g ", number); }
long program(void);
int main(void) { return program(); }`

function clangSide(signature) {
  const kinds = [...signature]
  const params = kinds.map((kind, index) => `${cTypes[kind]} p${index}`)
  const show = (kind, name) =>
    ({ w: `show_word(${name});`, d: `show_double(${name});`, v: `show_word(${name}.bits); show_word(${name}.tag);` })[
      kind
    ]
  const args = kinds.map((kind, index) => `(${cTypes[kind]}){${valuesOf(kind, index)}}`)
  return `Value our_${signature}(${params});
Value their_${signature}(${params}) {
  ${kinds.map((kind, index) => show(kind, `p${index}`)).join(' ')}
  Value result = our_${signature}(${args});
  return (Value){result.tag, result.bits};
}`
}

function show(builder, value) {
  for (const part of value.kind === 'pair' ? [value.bits, value.tag] : [value]) {
    builder.emit({ op: 'call', target: symbol(`show_${part.class}`), args: [part] })
  }
}

function ourCallee(signature) {
  const callee = new RoutineBuilder(`our_${signature}`, { exported: true, returns: 'pair' })
  for (const kind of signature) {
    const first = callee.register(kind === 'd' ? 'double' : 'word')
    callee.routine.params.push(kind === 'v' ? pair(first, callee.register()) : first)
  }
  for (const param of callee.routine.params) show(callee, param)
  return callee.end({ op: 'return', value: pair(word(-1), word(-2)) })
}

function ourSide() {
  const main = new RoutineBuilder('program', { exported: true })
  const call = (name, args, to, more = {}) =>
    show(main, main.emit({ op: 'call', target: symbol(name), args, to, ...more }))
  for (const signature of signatures) {
    const args = [...signature].map((kind, index) => {
      const [value, tag] = valuesOf(kind, index)
      return kind === 'd' ? { kind: 'double', value } : kind === 'v' ? pair(word(value), word(tag)) : word(value)
    })
    call(`their_${signature}`, args, pair(main.register(), main.register()))
  }
  for (const value of [0x700, 0x701]) call('is_odd', [word(value)], main.register(), { returnsBool: true })
  call('half', [word(5)], main.register('double'))
  call('is_third', [symbol('table', 16)], main.register(), { returnsBool: true })
  show(main, main.emit({ op: 'load', to: main.register(), address: symbol('table'), offset: 8, bytes: 8 }))
  const unit = unitOf(main)
  return { ...unit, routines: [...unit.routines, ...signatures.map(ourCallee)] }
}

const clangSource = `${prelude}
${signatures.map(clangSide).join('\n')}
_Bool is_odd(long word) { return word & 1; }
double half(long word) { return word / 2.0; }
_Bool is_third(long *address) { return address == table + 2; }`

const expected = [
  ...signatures.flatMap((signature) => {
    const values = [...signature].flatMap(valuesOf)
    return [...values, ...values, -2, -1]
  }),
  ...[0, 1, 2.5, 1, 20],
]

const asElf = (assembly) =>
  `${assembly
    .replace(/(;|##).*/g, '')
    .replace(/^\s*\.(section|literal8|build_version|subsections_via_symbols|loh|private_extern|cfi_).*/gm, '')
    .replace(/(\w+)@PAGEOFF/g, ':lo12:$1')
    .replaceAll('@PAGE', '')
    .replace(/\b_(?=[a-z])/g, '')}\n.section .note.GNU-stack,"",%progbits\n`

const relocationsOf = (assembly) => new Set(assembly.match(/(?<=\b_table)(\+\d+)?(@\w+|\(%rip\))/g).map(withoutOffset))
const withoutOffset = (text) => text.replace(/^\+\d+/, '')

describe.each(['aarch64', 'x86_64'])('Mach-O assembly for %s', (architecture) => {
  test('agrees with clang on arguments, results and addresses', ({ skip }) => {
    const launcher = launcherFor(`linux-${architecture}`)
    skip(!launcher, 'needs Linux')
    const linker = launcher.length > 0 ? `${architecture}-linux-gnu-gcc` : 'cc'
    const missing = ['zig', linker, ...launcher.slice(0, 1)].filter((program) => !findProgram(program))
    skip(missing.length > 0, `needs ${missing.join(' and ')}`)

    const ours = emitAssembly(ourSide(), { platform: { architecture, format: 'macho' } })
    const project = temporaryProject({ 'theirs.c': clangSource, 'harness.c': harness, 'ours.s': asElf(ours) })
    const run = ([program, ...args], input?) =>
      execFileSync(program, args, { cwd: project.root, input, encoding: 'utf8', stdio: 'pipe' })
    const flags = ['-O1', '-g0', '-fno-sanitize=undefined', '-fno-stack-protector']
    run(['zig', 'cc', '-target', `${architecture}-macos`, ...flags, '-S', 'theirs.c', '-o', 'theirs.s'])
    const theirs = readFileSync(project.path('theirs.s'), 'utf8')
    expect(relocationsOf(ours)).toEqual(relocationsOf(theirs))

    run([linker, '-static', 'harness.c', 'ours.s', '-x', 'assembler', '-', '-o', 'program'], asElf(theirs))
    const printed = run([...launcher, './program'])
    expect(printed.trim().split(' ').map(Number)).toEqual(expected)
  })
})
