import { Refusal } from '../model/notices'
import { inputs, labInputs, type LabMethod, type Method, type ValidInput } from './inputs'

export const isLabMethod = (name: string): name is LabMethod => Object.hasOwn(labInputs, name)

/** Twice the longest list that any method takes. */
const MOST_VALUES = 200_000

const isTable = (rows: unknown): boolean =>
  Array.isArray(rows) &&
  rows.every((row) => Array.isArray(row) && row.every((cell) => typeof cell === 'string'))

/** zod describes every wrong value before it gives up, which for millions takes minutes and gigabytes. */
function checkSize(input: unknown): void {
  const unseen = [input]
  for (let values = 0; unseen.length > 0;) {
    const value = unseen.pop()
    if (typeof value !== 'object' || value === null || value instanceof Uint8Array) continue
    const keys = Array.isArray(value) ? value : Object.keys(value)
    if ((values += keys.length) > MOST_VALUES) throw new Refusal('tooManyValues', { most: MOST_VALUES })
    for (const [key, inner] of Object.entries(value))
      if (key !== 'rows' || !isTable(inner)) unseen.push(inner)
  }
}

export function validInput<M extends Method>(method: M, input: unknown): ValidInput<M> {
  checkSize(input)
  const parsed = inputs[method].safeParse(input ?? {})
  if (parsed.success) return parsed.data as ValidInput<M>

  const { path = [], message = '' } = parsed.error.issues[0] ?? {}
  const field = path.join('.')
  const [least, most] = message.split('…')
  if (least && most) throw new Refusal('outOfRange', { least, most }, field)
  throw new Refusal('badRequest', { field, detail: message }, field)
}
