import { commandLine } from '../model/command'
import { notice, type Notice } from '../model/notices'
import { textsFor } from '../model/parameters'
import { leftIn } from '../model/placeholders'
import { parameterNames } from '../model/sweep'
import type { JobDescription, Work } from './submission'

function adviceOnWork({ command, setup, env = {}, sweep, environment }: Work): Notice[] {
  if (!command) return []
  const advice: Notice[] = []
  const names = parameterNames(sweep)
  if (names.length > 0) {
    const filled = textsFor(
      { command, setup, env },
      0,
      names.map((name) => [name, '']),
    )
    const texts = [commandLine(filled.command), filled.setup ?? '', ...Object.values(filled.env)]
    const left = [...new Set(texts.flatMap(leftIn))].filter((token) => token !== '{print}')
    if (left.length > 0) advice.push(notice('placeholdersLeft', { left: left.slice(0, 5), names }))
  }
  const text = `${setup}\n${commandLine(command)}`
  const [, name] = /\bconda activate +([\w.-]+)/.exec(text) ?? []
  if (name && !environment && !/conda\.sh|shell\.\w+ hook|bin\/activate|module /.test(text))
    advice.push(notice('condaNotLoaded', { name }))
  return advice
}

/** What is allowed, but seldom meant. */
export const adviceOn = (job: JobDescription): Notice[] =>
  (job.stages ?? [{}]).flatMap((stage) =>
    adviceOnWork({
      ...job,
      ...Object.fromEntries(Object.entries(stage).filter(([, value]) => value !== undefined)),
    }),
  )
