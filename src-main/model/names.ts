import { Refusal } from './notices'

const MAX_LENGTH = 64
const NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.@' -]*$/u

/** The name of a node or a member, trimmed. */
export function checkedName(text: string, field = 'name'): string {
  const name = text.trim().normalize()
  if (name.length > MAX_LENGTH || !NAME.test(name)) throw new Refusal('badName', { text }, field)
  return name
}

/** A valid name that resembles `text`, for names that Labyard takes from a machine. */
export function nameFrom(text: string, fallback: string): string {
  const name = text.replace(/[^\p{L}\p{N}_.-]+/gu, '-').slice(0, MAX_LENGTH - 8)
  return NAME.test(name) ? name : fallback
}

/** Whether `text` can name a label or a rack. */
export const isLabel = (text: string): boolean => /^[\p{L}\p{N}_/][\p{L}\p{N}_./-]{0,63}$/u.test(text)

/** A node's label and rack. An empty one is none. */
export function checkedPlace(typed: { label?: string; rack?: string }): { label?: string; rack?: string } {
  const checked = (field: 'label' | 'rack') => {
    const text = typed[field]?.trim() || undefined
    if (text !== undefined && !isLabel(text)) throw new Refusal('badName', { text }, field)
    return text
  }
  return { label: checked('label'), rack: checked('rack') }
}

export const splitList = (text: string): string[] =>
  text
    .split(/[,，;]/)
    .map((name) => name.trim())
    .filter(Boolean)
