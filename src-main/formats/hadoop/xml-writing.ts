import type { Notice } from '../../model/notices'

/** The outermost element of a file, and what its writer has to say about it. */
export interface Written {
  lines: string[]
  notices: Notice[]
}

const MARKUP: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' }

/** XML has no way to write most control characters, or half of a surrogate pair. */
const escaped = (text: string): string =>
  text.replace(/[&<>\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, (character) => MARKUP[character] ?? '?')

type Attributes = Record<string, string>

function tag(name: string, attributes: Attributes): string {
  const pairs = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${escaped(value).replaceAll('"', '&quot;')}"`,
  )
  return name + pairs.join('')
}

/** One line, or none where there is no value. */
export const valueElement = (name: string, value: string | number | boolean | undefined): string[] =>
  value === undefined ? [] : [`<${name}>${escaped(String(value))}</${name}>`]

export function element(name: string, attributes: Attributes, inner: string[] = []): string[] {
  if (inner.length === 0) return [`<${tag(name, attributes)}/>`]
  return [`<${tag(name, attributes)}>`, ...inner.map((line) => `  ${line}`), `</${name}>`]
}

export function documentText(remarks: string[], lines: string[]): string {
  // Two hyphens in a row would end the comment.
  const comment = remarks.map((remark) => `  ${escaped(remark).replace(/-(?=-)/g, '- ')}`)
  const head = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<!--',
    '  Exported from Labyard.',
    ...comment,
    '-->',
  ]
  return `${[...head, ...lines].join('\n')}\n`
}
