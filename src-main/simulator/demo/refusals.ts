import type { Outcome } from '../../contract/api'
import { isComputerMethod, type ComputerStatus } from '../../contract/computer'
import type { Method } from '../../contract/inputs'
import type { Session } from '../../controller/controller'
import type { DataKeeper } from '../../controller/data'
import type { RealThing } from '../../model/demo-notices'
import { notice, Refusal } from '../../model/notices'

export const refusing = (thing: RealThing) => (): Promise<never> =>
  Promise.reject(new Refusal('notInDemo', { thing }))

export const NO_BACKUPS: DataKeeper = {
  view: () => ({ backups: [], failure: null, disk: null }),
  ...{ watch() {}, backUpSoon() {}, diagnostics: refusing('backups') },
  ...{ backUp: refusing('backups'), plan: refusing('backups'), restore: refusing('backups') },
}

const NO_STATION: ComputerStatus = { remote: null, work: null, step: null, leftovers: [] }

/** The controller would carry these some way before its surroundings refused, and then explain that badly. */
const NEEDS: Partial<Record<string, RealThing>> = {
  'nodes.add': 'machines',
  'nodes.checkLogout': 'machines',
  'computer.join': 'joining',
  'computer.enrol': 'enrolment',
  'enrolment.offer': 'enrolment',
  'enrolment.check': 'enrolment',
  'alerts.test': 'webhooks',
  'uploads.open': 'files',
  'downloads.open': 'files',
} satisfies Partial<Record<Method, RealThing>>

function ownAnswer(method: string, input: unknown): Outcome | undefined {
  if (method === 'computer.status') return { result: NO_STATION }
  const setsWebhook = method === 'alerts.update' && Boolean((input as { url?: unknown } | undefined)?.url)
  const thing = setsWebhook ? 'webhooks' : (NEEDS[method] ?? (isComputerMethod(method) && 'moving'))
  return thing ? { problem: notice('notInDemo', { thing }) } : undefined
}

/** The session, with a refusal for whatever needs the real world. */
export const withinDemo = (session: Session): Session => ({
  request: async (method, input) => ownAnswer(method, input) ?? (await session.request(method, input)),
  onEvent: (listener) => session.onEvent(listener),
  close: () => session.close(),
})
