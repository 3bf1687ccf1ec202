// Packs the build machine's time zones into a header, which the runtime includes as if it were a library's.
//
// The pack is a run of entries: a name, a zero byte, the content's length in four bytes, big end first, and the content.
// A zone's content is the 64-bit part of its TZif file, or "=" and the name of an earlier zone that is the same.
// In place of each transition time it has the step from the one before, as a packed int (ir/packed-literals.ts):
// twice the hours, or where they are not whole, twice the seconds plus one.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { packInt } from '../ir/packed-literals.ts'
import { isWindows } from '../paths.ts'
import { type Cache, digestOf } from './cache.ts'
import { dataHeader } from './data-header.ts'
import { ToolchainError } from './errors.ts'
import type { Library } from './libraries.ts'
import type { LibraryDescription } from './manifests.ts'
import { installCommand } from './targets.ts'
import { readZoneFile, type ZoneFile } from './zone-file.ts'

function withSteps({ header, times, rest }: ZoneFile): Buffer {
  const steps = times
    .map((time, index) => time - (times[index - 1] ?? 0n))
    .map((step) => packInt(step % 3600n === 0n ? step / 1800n : step * 2n + 1n))
  return Buffer.concat([header, Buffer.from(steps.join(''), 'latin1'), rest])
}

function zoneNames(folder: string, prefix = ''): string[] {
  return readdirSync(join(folder, prefix), { withFileTypes: true })
    .filter(({ name }) => /^[A-Z]/.test(name))
    .flatMap((entry) => (entry.isDirectory() ? zoneNames(folder, `${prefix}${entry.name}/`) : [prefix + entry.name]))
}

/** Zones that tzdata.zi may define in full, and that IANA has since made links of. */
const formerZones = {
  CET: 'Europe/Brussels',
  CST6CDT: 'America/Chicago',
  EET: 'Europe/Athens',
  EST: 'America/Panama',
  EST5EDT: 'America/New_York',
  HST: 'Pacific/Honolulu',
  MET: 'Europe/Brussels',
  MST: 'America/Phoenix',
  MST7MDT: 'America/Denver',
  PST8PDT: 'America/Los_Angeles',
  WET: 'Europe/Lisbon',
}

/** The file of each name. Debian and Ubuntu ship the files of old names apart, but tzdata.zi still lists them. */
function zoneFiles(folder: string, source: string): [name: string, path: string][] {
  const listed = Array.from(source.matchAll(/^L\w*\s+(\S+)\s+(\S+)/gm), ([, target, name]) => [name, target] as const)
  const links = new Map([...Object.entries(formerZones), ...listed])
  const fileOf = (name: string, depth = 0): string | undefined => {
    if (existsSync(join(folder, name))) return join(folder, name)
    return links.has(name) && depth < links.size ? fileOf(links.get(name)!, depth + 1) : undefined
  }
  return [...new Set([...zoneNames(folder), ...links.keys()])].sort().flatMap((name) => {
    const path = fileOf(name)
    return path ? [[name, path]] : []
  })
}

function packZones(folder: string): Buffer {
  const textOf = (name: string): string =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : ''
  const version = /^# version (\w+)/.exec(textOf('tzdata.zi'))?.[1] ?? textOf('+VERSION').trim()
  const entries = new Map<string, Buffer>([
    ['#version', Buffer.from(version)],
    ['#places', Buffer.from(textOf('zone.tab').replace(/^#.*\n/gm, ''))],
  ])
  const firstWith = new Map<string, string>()
  for (const [name, path] of zoneFiles(folder, textOf('tzdata.zi'))) {
    const zone = readZoneFile(path)
    if (!zone) continue
    const content = withSteps(zone)
    const twin = firstWith.get(digestOf(content))
    if (!twin) firstWith.set(digestOf(content), name)
    entries.set(name, twin ? Buffer.from(`=${twin}`) : content)
  }
  return Buffer.concat(
    [...entries].flatMap(([name, content]) => {
      const length = Buffer.alloc(4)
      length.writeUInt32BE(content.length)
      return [Buffer.from(`${name}\0`), length, content]
    }),
  )
}

export async function findZoneData(
  { headers: [header], packages }: LibraryDescription,
  folder: string,
  cache: Cache,
): Promise<Library> {
  const landmark = join(folder, 'zone.tab')
  if (!existsSync(landmark)) {
    const wayOut = isWindows
      ? "install the target's libraries package (docs/targets.md)."
      : `install them with:\n  ${installCommand(packages)}`
    throw new ToolchainError(`This program uses time zones, and ${folder} does not have them. Set TZDIR, or ${wayOut}`)
  }
  return cache.remember(['zones and links', folder], async () => {
    const { value, file } = dataHeader(cache, header, 'zone_pack', packZones(folder))
    return { value, files: [folder, landmark, file] }
  })
}
