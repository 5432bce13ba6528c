// A station is the controller's installation on a node that stays on.
import { DEFAULT_FOLDER } from './node'
import type { Notice } from './notices'

export const MOVE_STEPS = ['inspect', 'runtime', 'install', 'reach', 'copy', 'start'] as const
export type MoveStep = (typeof MOVE_STEPS)[number]

export type Starter = 'systemd' | 'cron'

/** What a station knows of itself. */
export interface Station {
  id: string
  /** Holds the program and the data folder. No character in it means anything to a shell. */
  folder: string
  /** The name of its node. */
  node: string
  /** Where members connect, as the admin's computer reaches it. */
  address: { user: string; host: string; port: number; fingerprint: string }
  startsBy: Starter
  /** The public key of the admin's computer, with its type. */
  recoveryKey: string
}

/** Runs one of the installed programs, which is named next. */
export const launcherOf = ({ folder }: Pick<Station, 'folder'>): string => `sh ${folder}/run`

/** Whoever can read either has the station's account, or its home. The second is the first, or an empty folder. */
export const stationPaths = ({ folder, id }: Pick<Station, 'folder' | 'id'>): string[] => [
  folder,
  `${DEFAULT_FOLDER}/controller-${id}`,
]

/** Ends the lines for members in the account's authorized_keys. */
export const membersMark = ({ id }: Pick<Station, 'id'>): string => `members-${id}`

type None = Record<string, never>

export interface StationNotices {
  controllerAway: { host: string; why: Notice }
  notALab: { host: string; output: string }
  notFromHere: None
  alreadyRemote: { host: string }
  notRemote: None
  stationBusy: None
  needsTheApp: None
  labNotEmpty: None
  stationIsLaptop: { name: string }
  stationNeedsCode: { name: string }
  stationFolderName: { folder: string }
  notLocalDisk: { folder: string; kind: string }
  noStarter: { name: string }
  unknownProcessor: { name: string; processor: string }
  runtimeNotFetched: { url: string; detail: string }
  runtimeChecksum: { file: string }
  runtimeUnfit: { detail: string }
  stationFailed: { detail: string }
  outOfStationsReach: { station: string; nodes: { name: string; why: Notice }[] }
  sharedWithStation: { names: string[] }
  moveWaits: { why: Notice }
  stationAnswers: { name: string }
  holdsController: { name: string }
  noUpgrade: None
}

export interface StationAuditEntries {
  controllerMoved: { node: string }
  controllerReturned: { node: string }
}
