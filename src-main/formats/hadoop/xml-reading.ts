import { DOMParser, ParseError, type Element, type Node } from '@xmldom/xmldom'
import { known } from '../../model/known'
import { Refusal } from '../../model/notices'
import { shortened } from './values'

export type { Element }

function refuseEntities(text: string): void {
  const start = text.includes('<!DOCTYPE') ? text.indexOf('<!ENTITY') : -1
  if (start >= 0) throw new Refusal('xmlEntities', { line: text.slice(0, start).split('\n').length })
}

/** The outermost element. */
export function parseXml(text: string): Element {
  refuseEntities(text)
  let cause: string | undefined
  const parser = new DOMParser({
    // Left alone, the parser guesses its way past mistakes such as a missing quote.
    onError(level, message) {
      // A comment saved in another encoding does no harm.
      if (level === 'warning' && message.includes('replacement character')) return
      cause ??= message
      throw new Error(message)
    },
  })
  try {
    return known(parser.parseFromString(text.replace(/^\uFEFF/, ''), 'text/xml').documentElement)
  } catch (error) {
    if (!(error instanceof ParseError)) throw error
    const line = (error.locator as { lineNumber?: number } | undefined)?.lineNumber || 1
    throw new Refusal('malformedXml', { line, detail: shortened(cause ?? error.message) })
  }
}

const isElement = (node: Node): node is Element => node.nodeType === node.ELEMENT_NODE
const isText = (node: Node): boolean =>
  node.nodeType === node.TEXT_NODE || node.nodeType === node.CDATA_SECTION_NODE

export const childrenOf = (element: Element): Element[] => [...element.childNodes].filter(isElement)
export const lineOf = (element: Element): number => element.lineNumber ?? 1
export const isInclude = (element: Element): boolean => element.localName === 'include'

/** Untrimmed, because a space in an access list has a meaning. */
export const textOf = (element: Element): string =>
  [...element.childNodes].map((node) => (isText(node) ? node.nodeValue : '')).join('')
