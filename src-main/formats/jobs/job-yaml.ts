// Reads YAML into texts, lists and maps that remember their lines.
import { Composer, isAlias, isMap, isScalar, isSeq, Lexer, LineCounter, Parser, visit } from 'yaml'
import type { Alias, Document, Node, YAMLMap } from 'yaml'
import { notice, Refusal } from '../../model/notices'

const MAX_DEPTH = 20
const MAX_VALUES = 500_000
const MAX_CHARACTERS = 10 * 1024 ** 2

export interface Entry {
  key: string
  line: number
  value: Tree
  /** Nothing, or `null`, stands after the colon. */
  isBlank: boolean
}
interface Mapping {
  line: number
  entries: Entry[]
}
export type Tree = string | Tree[] | Mapping

export const isMapping = (tree: Tree): tree is Mapping => typeof tree === 'object' && !Array.isArray(tree)

export function plain(tree: Tree): unknown {
  if (!isMapping(tree)) return typeof tree === 'string' ? tree : tree.map(plain)
  return Object.fromEntries(tree.entries.map(({ key, value }) => [key, plain(value)]))
}

const tooComplex = (line: number) =>
  new Refusal('yamlTooComplex', { line, deepest: MAX_DEPTH, most: MAX_VALUES })

/** Feeds the parser word by word, to stop at deep nesting before the rest is read. */
function* tokensOf(text: string, lines: LineCounter) {
  const parser = new Parser(lines.addNewLine)
  lines.addNewLine(0)
  for (const word of new Lexer().lex(text)) {
    yield* parser.next(word)
    if (parser.stack.length > MAX_DEPTH + 2) throw tooComplex(lines.lineStarts.length)
  }
  yield* parser.end()
}

/** The library searches the whole document for each alias, so they are all looked up in one pass. */
function aliasTargets(document: Document): Map<Alias, Node | undefined> {
  const anchors = new Map<string, Node>()
  const targets = new Map<Alias, Node | undefined>()
  visit(document, {
    Node(_, node) {
      if (isAlias(node)) targets.set(node, anchors.get(node.source))
      else if (node.anchor) anchors.set(node.anchor, node)
    },
  })
  return targets
}

export function readYaml(text: string): Tree {
  const lines = new LineCounter()
  const lineAt = (offset = 0) => lines.linePos(offset).line
  const malformed = (offset: number | undefined, detail: string) =>
    new Refusal('malformedYaml', { line: lineAt(offset), detail })
  // The failsafe schema has only texts, so 007, 1e-3 and no stay as typed.
  const composer = new Composer({ schema: 'failsafe', uniqueKeys: false })
  const [document, second] = [...composer.compose(tokensOf(text, lines), true, text.length)]
  if (!document) return ''
  const [error] = document.errors
  if (error) throw malformed(error.pos[0], error.message.slice(0, 200))
  if (second?.contents && !(isScalar(second.contents) && second.contents.value === ''))
    throw malformed(second.range[0], 'A second document starts here, and a file holds one job')

  const targets = text.includes('*') ? aliasTargets(document) : undefined
  let [values, characters] = [0, 0]

  function entriesOf(map: YAMLMap, depth: number): Entry[] {
    const own = new Map<string, Entry>()
    const merged: Entry[] = []
    for (const pair of map.items) {
      const offset = (pair.key as Node | null)?.range?.[0]
      const [key, value, line] = [treeOf(pair.key, depth), treeOf(pair.value, depth), lineAt(offset)]
      if (typeof key !== 'string') throw malformed(offset, 'A key must be a word')
      const first = own.get(key)?.line
      if (first) throw new Refusal('onLine', { line, key, why: notice('repeatedJobKey', { first }) })
      const isBlank =
        isScalar(pair.value) && pair.value.type === 'PLAIN' && (value === '' || value === 'null')
      const sources = key === '<<' ? (Array.isArray(value) ? value : [value]) : undefined
      if (!sources?.every(isMapping)) own.set(key, { key, line, value, isBlank })
      else for (const { entries } of sources) for (const entry of entries) merged.push(entry)
    }
    for (const entry of merged) if (!own.has(entry.key)) own.set(entry.key, entry)
    return [...own.values()]
  }

  function treeOf(item: unknown, depth: number): Tree {
    const node = item as Node | null
    const offset = node?.range?.[0]
    if (isScalar(node)) characters += String(node.value).length
    if (depth > MAX_DEPTH || ++values > MAX_VALUES || characters > MAX_CHARACTERS)
      throw tooComplex(lineAt(offset))
    // YAML would drop the ! from `! grep x`.
    if (node?.tag && !node.tag.startsWith('tag:yaml.org')) throw malformed(offset, 'A value starts with !')
    if (isAlias(node)) {
      const target = targets?.get(node)
      if (!target) throw malformed(offset, `*${node.source} refers to no anchor`)
      return treeOf(target, depth)
    }
    if (isSeq(node)) return node.items.map((child) => treeOf(child, depth + 1))
    if (!isMap(node)) return isScalar(node) ? String(node.value) : ''
    // YAML takes a bare placeholder, as in [echo, {lr}], for a map.
    const source = node.flow ? text.slice(offset, node.range?.[1]) : ''
    if (/^\{[\p{L}\p{N}_]+\}$/u.test(source)) return source
    return { line: lineAt(offset), entries: entriesOf(node, depth + 1) }
  }

  return treeOf(document.contents, 0)
}
