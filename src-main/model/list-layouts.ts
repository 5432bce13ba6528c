// The shapes in which people keep their machines: plain lists, tables, hosts files and inventories.
import { Refusal } from './notices'
import type { NodeErrors } from './node-notices'
import { isIpAddress } from './onboarding'

export interface Row {
  line: number
  text: string
}
/** Each of `words` is a target, or a range of them. */
type Entry = Row & { words: string[] }

/** A comma or a space inside brackets belongs to the range. */
const WORDS = /(?:\[[\d\s,:-]{1,1000}\]|[^\s,;，、])+/g
const SSH_LINE = /^ssh\s|(^|\s)-[a-z]/i
const BULLET = /^(\d+[.)]|[-*•])\s+/
const GROUP = /^\[[a-z_][\w-]*(:vars|:children)?\]$/i
const NO_MACHINE = /^(127\.|0\.0\.0\.0|255\.|::1?$|f[ef]0\d::|fe80::1%lo)/i
/** Of several such columns, the surest way to the machine counts. */
const HOST_HEADINGS = [
  /^(ip|ip ?address|address)$/,
  /^host ?name$/,
  /^hosts?$/,
  /^(node|machine|server|name)s?$/,
]

export const unclear = ({ line, text }: Row, why: NodeErrors['unclearLine']['why'], word = ''): Refusal =>
  new Refusal(
    'unclearLine',
    { line, text: text.trim().replace(/\s+/g, ' ').slice(0, 80), why, word },
    'target',
  )

const unquoted = (word: string): string => word.trim().replace(/^(["'])(.*)\1$/, '$2')

/** Without comments, numbering, rules, and an inventory's groups and variables. */
function rowsOf(list: string): Row[] {
  let isAboutGroups = false
  return list.split(/\r\n|\r|\n/).flatMap((whole, index) => {
    const text = whole.replace(/#.*|\p{Cf}/gu, '').replace(/[–—]/g, '-')
    const group = GROUP.exec(text.trim())
    if (group) isAboutGroups = group[1] !== undefined
    if (group || isAboutGroups || /^[\s,;|:=+-]*$/.test(text)) return []
    // A leading tab is an empty cell.
    return { line: index + 1, text: text.replace(/^ +/, '').replace(BULLET, '') }
  })
}

function underHeadings([head, ...rows]: Row[]): Entry[] | undefined {
  if (!head || rows.length === 0) return undefined
  const separator = ['\t', '|', ';', ','].find((each) => head.text.includes(each))
  const cellsOf = ({ text }: Row) =>
    (separator ? text.split(separator) : text.trim().split(/\s+/)).map(unquoted)
  const headings = cellsOf(head).map((cell) => cell.toLowerCase())
  const column = (pattern: RegExp) => headings.findIndex((heading) => pattern.test(heading))
  const hosts = HOST_HEADINGS.map(column).filter((index) => index >= 0)
  if (hosts.length === 0 || /\d/.test(head.text)) return undefined
  if (/^(node|machine|server)$/i.test(head.text.trim())) throw unclear(head, 'heading')
  return rows.map((row) => {
    const cells = cellsOf(row)
    const host = hosts.map((index) => cells[index]).find(Boolean)
    const isAligned = separator ? cells.length <= headings.length : cells.length === headings.length
    // An SSH configuration also begins with "Host".
    if (!host || !isAligned || /^(hostname|user|port)$/i.test(host)) throw unclear(row, 'columns')
    const [user, port] = [cells[column(/^(user ?name|user|login|account)$/)], cells[column(/^(ssh )?port$/)]]
    const place = port ? `${isIpAddress(host) && host.includes(':') ? `[${host}]` : host}:${port}` : host
    return { ...row, words: [user ? `${user}@${place}` : place] }
  })
}

const isAddressWithNames = ({ text, words: [address = '', ...names] }: Entry): boolean =>
  isIpAddress(address) &&
  !/[,;]/.test(text) &&
  names.length > 0 &&
  names.every((name) => /^[a-z][\w.-]*$/i.test(name))

/** `gpu01 gpu02` is two of a kind. `gpu01 ada` may be a machine and something about it. */
const isMixed = ({ words }: Entry): boolean =>
  !words.every((word) => word.includes('@')) &&
  new Set(words.map((word) => word.replace(/\[.*\]|\d/g, ''))).size > 1

export function entriesOf(list: string): Entry[] {
  const rows = rowsOf(list)
  const table = underHeadings(rows)
  if (table) return table
  const entries = rows.map((row) => {
    const words = SSH_LINE.test(row.text) ? [row.text.trim()] : (row.text.match(WORDS) ?? []).map(unquoted)
    return { ...row, words }
  })
  if (entries.length > 1 && entries.every(isAddressWithNames))
    return entries.flatMap(({ words: [address = '', name = ''], ...row }) =>
      NO_MACHINE.test(address) ? [] : { ...row, words: [name] },
    )

  const isTable = entries.every(({ words }) => words.length > 1) && entries.filter(isMixed).length > 1
  for (const entry of entries.filter(({ words }) => words.length > 1)) {
    const number = entry.words.find((word) => /^\d+\.?$/.test(word))
    if (number) throw unclear(entry, 'number', number)
    const hasAddressAndName = !/[,;]/.test(entry.text) && entry.words.some(isIpAddress)
    if ((isTable || hasAddressAndName) && isMixed(entry)) throw unclear(entry, 'columns')
  }
  return entries
}
