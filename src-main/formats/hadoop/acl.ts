import { notice, type Notice } from '../../model/notices'
import { everyone, nobody, type Acl } from '../../model/queues/config'
import type { Queue } from '../../model/queues/tree'
import type { Reading } from './reading'
import { commaList, isLiteralName, type Entry } from './values'

const namesIn = (text: string): string[] => [...new Set(commaList(text.normalize()))]

/** Members come before the first space, and groups after it. */
export function readAcl({ key, value: text }: Entry, reading: Reading): Acl {
  // Text pasted from a web page has no-break spaces, which no name holds.
  const value = text.replaceAll('\u00A0', ' ')
  const space = value.includes(' ') ? value.indexOf(' ') : value.length
  const [before, after] = [value.slice(0, space).trim(), value.slice(space).trim()]
  if (before === '*' || after === '*') return everyone()
  const groups = namesIn(after)
  const looksUnmeant =
    before.endsWith(',') || /^[\n\t]/.test(value) || groups.some((group) => /\s/.test(group))
  if (looksUnmeant && groups.length > 0) reading.remark(notice('strayAclSpace', { key, groups }))
  return { everyone: false, members: namesIn(before), groups }
}

/** In a list, Hadoop would read any other name as several, and so as somebody else. */
export const isPlainName = (name: string): boolean => isLiteralName(name) && !/[\s,]/.test(name)

function aclText(acl: Acl | undefined): string | undefined {
  if (!acl) return undefined
  if (acl.everyone) return '*'
  const [members, groups] = [acl.members, acl.groups].map((names) => names.filter(isPlainName).join(','))
  return members && !groups ? members : `${members} ${groups}`
}

/** Hadoop opens a root that has no list, so a closed one is spelled out. */
export function aclTexts({ config, parent }: Queue): { submit?: string; admin?: string } {
  const unset = parent ? undefined : nobody()
  return { submit: aclText(config.submitAcl ?? unset), admin: aclText(config.adminAcl ?? unset) }
}

export function unwritableNames({ path, config }: Queue): Notice[] {
  const listed = [config.submitAcl, config.adminAcl].flatMap((acl) =>
    acl && !acl.everyone ? [...acl.members, ...acl.groups] : [],
  )
  const names = [...new Set(listed.filter((name) => !isPlainName(name)))]
  return names.length > 0 ? [notice('aclNamesNotExported', { queue: path, names })] : []
}
