import { randomBytes } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { version } from '../../../package.json'
import { fileErrorOf } from '../../model/notices'
import type { MoveStep } from '../../model/station'
import { expandHome } from '../../nodes/ssh/files'
import { buildId, programFiles } from '../../nodes/station/program'
import { officialRuntime } from '../../nodes/station/runtime'
import type { Facts, Site } from '../../nodes/station/site'
import type { KnownStation } from './remotes'

export const randomName = (): string => randomBytes(4).toString('hex')

export interface Installing {
  site: Site
  dataFolder: string
  /** An archive of Node.js that the admin has picked. */
  archive: string | undefined
  signal: AbortSignal
  onStep(step: MoveStep): void
}

async function provideRuntime(
  { site, archive, dataFolder, signal }: Installing,
  processor: string,
  present: (string | undefined)[],
): Promise<string> {
  for (const runtime of archive ? [] : present) if (runtime && !(await site.faultOf(runtime))) return runtime
  const bytes = archive
    ? await readFile(expandHome(archive)).catch((error: unknown) =>
        Promise.reject(fileErrorOf(archive, error, 'runtime')),
      )
    : await officialRuntime(processor, join(dataFolder, 'runtime'), signal)
  return site.installRuntime(bytes, `runtime-${randomName()}`)
}

/** Puts this program on the station, in place of any other. One that is running there is left paused. */
export async function install(
  installing: Installing,
  station: KnownStation,
  facts: Facts,
): Promise<KnownStation> {
  const { site } = installing
  installing.onStep('runtime')
  const runtime = await provideRuntime(installing, facts.processor, [station.runtime, facts.runtime])
  installing.onStep('install')
  // A folder of its own each time, so that no file changes under a program that is running.
  const program = `program-${randomName()}`
  await site.send(programFiles(facts.processor), program)
  const publicKey = await site.ask('install', { station, runtime }, [
    runtime,
    `${site.folder}/${program}/station.cjs`,
  ])
  return { ...station, publicKey, runtime, version, build: buildId() }
}
