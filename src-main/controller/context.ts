import type { Clock } from '../model/clock'
import type { Station } from '../model/station'
import type { Connector } from '../nodes/connector'
import type { Scheduler } from '../scheduler/scheduler'
import type { Store } from '../store/store'
import type { Alerts } from './alerts/alerts'
import type { HttpPost } from './alerts/webhook'
import type { Changes } from './changes'
import type { DataKeeper } from './data'
import type { MemberDoor } from './door'
import type { Failures } from './nodes/failures'
import type { Requirements } from './nodes/requirements'
import type { Authority } from './recovery/authority'
import type { Recoverer } from './recovery/recovery'
import type { Replayer } from './replay/replayer'
import type { Recorder } from './use/recorder'

/** All that the controller takes from the outside world. */
export interface Surroundings {
  store: Store
  data: DataKeeper
  connector: Connector
  clock: Clock
  random: () => number
  post: HttpPost
  door?: MemberDoor
  replayer?: Replayer
  host: {
    pid: number
    dataFolder: string
    accountName: string
    version: string
    station?: Station
    isDemo?: boolean
  }
}

/** What the controller's parts share. */
export interface Context extends Surroundings {
  scheduler: Scheduler
  changes: Changes
  failures: Failures
  requirements: Requirements
  use: Recorder
  alerts: Alerts
  authority: Authority
  recovery: Recoverer
  /** Asks for a scheduling pass. Requests made in one turn share a pass. */
  schedule: () => void
}
