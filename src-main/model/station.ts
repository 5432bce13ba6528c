// A station is the controller's installation on a node that stays on.
import type { Introduction, SshAddress } from './login'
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

/** better-sqlite3 crashes a Node.js without this Node-API, which came with 22.14 and 23.6. */
export const canLoadDatabase = (nodeApi: string | undefined): boolean => Number(nodeApi) >= 10

export const compareVersions = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true })

/** Where the station would find a node, or why it would not. `isNear` is an account that can read the station's folder. */
export type Reach = { ssh: SshAddress; isNear: boolean } | { why: Notice }

/** What the admin's computer asks of the program on a station. Each may be repeated. */
export interface StationTasks {
  /** Makes this copy of the program the one that is run. The result is the station's public key. */
  install(input: { station: Station; runtime: string }): Promise<string>
  reach(nodes: { name: string; to: Introduction }[]): Promise<Reach[]>
  /** The ids of its snapshots of attached folders. */
  archives(): Promise<string[]>
  /** Takes in the files that have arrived, by their names and sizes. */
  admit(sizes: Record<string, number>): Promise<void>
  /** Has the machine start it from now on. It serves nothing before `start`. */
  register(): Promise<void>
  /** Resolves once it answers. */
  start(): Promise<void>
  /** Copies the database, and gives the copy's path. */
  snapshot(): Promise<string>
  /** It starts again by itself unless `retire` follows in time. */
  pause(): Promise<void>
  retire(): Promise<void>
  /** Ends it for good, and deletes its key. */
  dismiss(): Promise<void>
}

export const STATION_FILES = { data: 'data', arriving: 'arriving', database: 'incoming.sqlite' }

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
  controllerDown: None
  linkBroke: None
  notJoined: None
  notALab: { host: string; output: string }
  alreadyRemote: { host: string }
  notRemote: None
  stationBusy: None
  needsTheApp: None
  labNotEmpty: None
  laptopOutOfReach: None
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
  onlyMembersLeave: None
  moveStopped: None
  movedButSilent: { name: string; why: Notice }
}

export interface StationAuditEntries {
  controllerMoved: { node: string }
  controllerReturned: { node: string }
}
