import type { JobDescription } from '../../contract/submission'
import { checkedName } from '../../model/names'
import { Refusal } from '../../model/notices'
import type { Call } from '../call'

const MOST_TEMPLATES = 500

export function template({ lab, caller }: Call, name: string): JobDescription {
  const job = lab.context.store.templates.find(caller.name, name.trim().normalize())
  if (!job) throw new Refusal('unknownTemplate', { name }, 'name')
  return job
}

/** What belongs to one occasion is left out. */
export function saveTemplate(
  { lab, caller }: Call,
  text: string,
  job: JobDescription,
  replace: boolean,
): void {
  const { store, changes } = lab.context
  const [name, names] = [checkedName(text), store.templates.names(caller.name)]
  if (names.includes(name) && !replace) throw new Refusal('nameTaken', { name }, 'name')
  if (!names.includes(name) && names.length >= MOST_TEMPLATES)
    throw new Refusal('tooManyTemplates', { most: MOST_TEMPLATES })
  store.checkRoom()
  store.templates.save(caller.name, name, { ...job, after: undefined, startAt: undefined })
  changes.note('templates')
}

export function removeTemplate(call: Call, name: string): void {
  template(call, name)
  call.lab.context.store.templates.remove(call.caller.name, name.trim().normalize())
  call.lab.context.changes.note('templates')
}
