import { Refusal } from '../model/notices'
import { inputs, labInputs, type LabMethod, type Method, type ValidInput } from './inputs'

export const isLabMethod = (name: string): name is LabMethod => Object.hasOwn(labInputs, name)

export function validInput<M extends Method>(method: M, input: unknown): ValidInput<M> {
  const parsed = inputs[method].safeParse(input ?? {})
  if (parsed.success) return parsed.data as ValidInput<M>

  const { path = [], message = '' } = parsed.error.issues[0] ?? {}
  const field = path.join('.')
  const [least, most] = message.split('…')
  if (least && most) throw new Refusal('outOfRange', { least, most }, field)
  throw new Refusal('badRequest', { field, detail: message }, field)
}
