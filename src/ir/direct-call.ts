// Passes arguments to a function that is known at build time. The caller checks them, so that inference can remove the
// checks and the callee receives plain machine values.

import { findAttribute } from '../program/program.ts'
import { evaluate } from './evaluate.ts'
import { constant, type Emitter, type Instruction, inlinedSite, type Site, undef } from './ir.ts'
import {
  attributeOf,
  foreignOf,
  hasUnknownDefault,
  isBuiltin,
  isNative,
  isVariadic,
  type Procedure,
  requiredCount,
} from './procedure.ts'
import { mayHoldIdentity } from './type.ts'
import type { World } from './world.ts'

function defaultOf(world: World, procedure: Procedure, index: number): Instruction | undefined {
  const param = procedure.params[index]
  if (param.byRef || hasUnknownDefault(procedure, param) || findAttribute(param.attributes, 'Omissible')) return undef
  const value = evaluate(param.default!, { world, file: procedure.file, scope: procedure.owner })
  return value === undefined ? undefined : constant(value)
}

/** Whether that many arguments, of which the skipped ones are `undef`, can be passed without the uniform entry. */
export function canCallDirectly(world: World, procedure: Procedure, args: readonly Instruction[]): boolean {
  const { params } = procedure
  const required = requiredCount(procedure)
  const extra = isVariadic(procedure) ? [] : args.slice(params.length)
  // Extra arguments are dropped, and so freed before the call.
  const isNoticed = ({ type }: Instruction): boolean => world.assume.lifetimes && mayHoldIdentity(type)
  if (
    args.length < required ||
    (extra.length > 0 && (isBuiltin(procedure) || isNative(procedure))) ||
    extra.some(isNoticed)
  )
    return false
  if (args.slice(0, required).includes(undef) || attributeOf(procedure, 'Deprecated')) return false
  if (!isNative(procedure)) return procedure.body !== null
  // Traces in dev mode show the arguments of a builtin that may run PHP code, which takes a frame.
  const isLight = foreignOf(procedure) || ['Pure', 'Leaf', 'Internal'].some((name) => attributeOf(procedure, name))
  if (world.home && world.home.origin !== 'builtin' && !isLight) return false
  return params.every(
    (param, index) => param.variadic || (args[index] ?? undef) !== undef || defaultOf(world, procedure, index),
  )
}

/** The site of a check of the callee's, made on its behalf at `call`. */
function siteInCallee(procedure: Procedure, line: number, call: Site | null): Site {
  const { file } = procedure
  const own = isBuiltin(procedure)
    ? null
    : { file, line, offset: 0, strict: file.strictTypes, inlined: null, parent: null }
  return inlinedSite(own, procedure, call)
}

/** One value for each parameter. An omitted one is undef, except that a native gets its default. */
export function bindArguments(
  world: World,
  code: Emitter,
  procedure: Procedure,
  args: readonly Instruction[],
): Instruction[] {
  const call = code.site
  const bound = procedure.params.map((param, index) => {
    code.site = siteInCallee(procedure, param.line, call)
    const verify = (value: Instruction, position: number): Instruction =>
      value === undef || (!param.type && !param.byRef)
        ? value
        : code.emit('verifyArgument', [value], { procedure, index: position })
    if (param.variadic)
      return code.emit(
        'list',
        args.slice(index).map((value, extra) => verify(value, index + extra)),
      )
    const given = args[index] ?? undef
    return verify(given === undef && isNative(procedure) ? defaultOf(world, procedure, index)! : given, index)
  })
  code.site = call
  return bound
}

export function callNative(
  world: World,
  code: Emitter,
  procedure: Procedure,
  context: Instruction,
  args: readonly Instruction[],
): Instruction {
  const call = code.site
  const bound = bindArguments(world, code, procedure, args)
  code.site = inlinedSite(null, procedure, call)
  const result = code.emit('native', [context, ...bound], procedure)
  code.site = call
  return result
}
