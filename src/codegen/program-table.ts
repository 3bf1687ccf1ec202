// The table from which the runtime starts: the program's files, and the builtins that it can ask for by name.

import { deflateSync } from 'node:zlib'
import type { Datum } from '../backend/lir.ts'
import type { World } from '../ir/world.ts'
import { systemFolders } from '../program/discovery.ts'
import {
  type CarriedSource,
  type FunctionInfo,
  findAttribute,
  type Program,
  type ProgramFile,
} from '../program/program.ts'
import { toBytes } from '../syntax/source.ts'
import { declarationFlags } from './metadata.ts'
import { datumOf, fileSymbol } from './statics.ts'
import type { UnitBuilder } from './unit.ts'

export function leftOutText({ leftOut, boundNames }: Program): string {
  const lines = (kind: string, names: readonly string[]): string[] => names.map((name) => `${kind} ${name}\n`)
  return [
    '\n',
    ...lines('class', leftOut.classes),
    ...lines('function', leftOut.functions),
    ...lines('constant', leftOut.constants),
    ...lines('file', leftOut.files),
    ...lines('lacking', leftOut.lacking),
    ...lines('bound', boundNames),
  ].join('')
}

export const traceSymbol = 'fatal_tracer'
export const loaderSymbol = 'code_loader'

/** A program that makes none needs no traces, and may then need nothing of the runtime's objects. */
export const makesCalls = ({ files, entry }: Program, builtins: readonly ProgramFile[]): boolean =>
  builtins.length + entry.functions.length + entry.classes.length > 0 || files.length > 1

const ErrorLevel = { All: 30719, Deprecated: 8192 } as const

/** Nobody can edit a package's own command to set the level, so it starts as under php.ini-production. */
const errorLevelsOf = ({ entry }: Program): number =>
  entry.origin === 'dependency' ? ErrorLevel.All & ~ErrorLevel.Deprecated : ErrorLevel.All

/** A path that the program builds may climb above the entry's folder, and come down again by these names. */
function wayToRoot({ entry, files, carried, embedded }: Program): string {
  const climbOf = ({ key }: { key: string }): number => /^(?:\.\.\/)*/.exec(key)![0].length / '../'.length
  const levels = [...files, ...carried, ...embedded].reduce((most, file) => Math.max(most, climbOf(file)), 0)
  const folders = entry.source.path.split('/').slice(1, -1)
  return levels === 0 ? '' : toBytes(folders.slice(-levels).join('/'))
}

const systemFoldersText = ({ files }: Program): string =>
  systemFolders
    .filter((folder) => files.some(({ key }) => key.startsWith(`${folder}/`)))
    .map((folder) => `${folder}\0`)
    .join('')

/** Everything that the table depends on. */
export function programTableKey(
  program: Program,
  builtins: readonly ProgramFile[],
  heapSize: number | undefined,
): string {
  return JSON.stringify([
    program.files.map(({ key }) => key),
    program.preloads.map(({ key }) => key),
    [...program.classMap].map(([name, { key }]) => [name, key]),
    builtins.map(({ hash }) => hash),
    program.classMapOwner?.key,
    program.embedded,
    program.namesScript,
    program.loadsCode,
    program.carried.map(({ key, hash, classes }) => [key, hash, classes]),
    heapSize,
    errorLevelsOf(program),
    wayToRoot(program),
    makesCalls(program, builtins),
  ])
}

export function addProgramTable(
  unit: UnitBuilder,
  world: World,
  builtins: readonly ProgramFile[],
  heapSize: number | undefined,
): void {
  const { program } = world
  const { statics, metadata } = unit
  const file = (source: ProgramFile): Datum => ({ symbol: fileSymbol(source) })
  const describe = (info: FunctionInfo): Datum =>
    datumOf(statics.meta({ kind: 'function', procedure: world.functionProcedure(info) }))
  const classes = builtins.flatMap(({ topLevelClasses }) => topLevelClasses.map((node) => program.classOf(node)))
  const functions = builtins
    .flatMap((source) => source.functions)
    .filter(({ node }) => !findAttribute(node.attributes, 'Internal'))
  const constants = builtins.flatMap((source) => source.constants)
  /** A program with the interpreter has zlib, and often much text. */
  const stored = (text: string | undefined): [content: Datum, unpackedSize: number] => {
    const packed = text && program.loadsCode && deflateSync(Buffer.from(text, 'latin1')).toString('latin1')
    return packed && packed.length < text.length ? [statics.text(packed), text.length] : [statics.text(text), 0]
  }
  const carried = program.carried.map((source, index): [CarriedSource, Datum] => {
    const head = statics.record('SourceFile', { key: statics.text(source.key) })
    const rest = stored(source.content)
    return [source, datumOf(statics.define(`carried_${index}`, [...head, ...rest]))]
  })
  const classMap = [
    ...[...program.classMap].map(([name, source]): [string, Datum] => [name, file(source)]),
    ...carried.flatMap(([{ classes }, address]) => classes.map((name): [string, Datum] => [name, address])),
  ]
  const content = statics.record('Program', {
    file_count: program.files.length + carried.length,
    files: statics.table([...program.files.map(file), ...carried.map(([, address]) => address)]),
    preload_count: program.preloads.length,
    preloads: statics.table(program.preloads.map(file)),
    class_map_count: classMap.length,
    class_map: statics.table(
      classMap.flatMap(([name, address]) =>
        statics.record('ClassMapEntry', { name: statics.text(name), file: address }),
      ),
    ),
    class_map_owner: program.classMapOwner ? file(program.classMapOwner) : null,
    class_count: classes.length,
    classes: statics.table(classes.map((info) => datumOf(statics.meta({ kind: 'class', info })))),
    function_count: functions.length,
    functions: statics.table(functions.map(describe)),
    constant_count: constants.length,
    constants: statics.table(
      constants.flatMap((info) =>
        statics.record('BuiltinConstant', {
          name: statics.text(info.name),
          initializer: metadata.initializer(info.value, { file: info.file, owner: null, id: 'constant' }),
          flags: declarationFlags(0, info, true, {}),
          annotations: metadata.annotations(info, { file: info.file, owner: null, id: 'constant' }),
        }),
      ),
    ),
    embedded_count: program.embedded.length,
    embedded: statics.table(
      program.embedded.flatMap(({ key, content: text, mode, isListed }) => {
        const [bytes, size] = stored(text)
        const fields = {
          key: statics.text(key),
          content: bytes,
          unpacked_size: size,
          mode,
          is_listed: Number(isListed),
        }
        return statics.record('EmbeddedFile', fields)
      }),
    ),
    names_script: Number(program.namesScript),
    start_as_php: program.startAsPhp ? describe(program.startAsPhp) : null,
    loader: program.loadsCode ? { symbol: loaderSymbol } : null,
    heap_size: heapSize,
    tracer: makesCalls(program, builtins) ? { symbol: traceSymbol } : null,
    error_levels: errorLevelsOf(program),
    way_to_root: statics.text(wayToRoot(program)),
    system_folders: statics.text(systemFoldersText(program)),
  })
  statics.define('php_program', content, 'exported')
}
