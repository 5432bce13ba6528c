import type { Dependency, JobState, Requirement } from './job'
import type { Notice } from './notices'
import type { Amount } from './parcels'
import type { RecoveryWaits } from './recovery'

type None = Record<string, never>

export interface SweepErrors {
  tooManyTasksInJob: { count: number; most: number }
  badArray: { text: string }
  repeatedIndex: { index: number }
  badParameter: { text: string }
  badParameterName: { name: string }
  repeatedParameter: { name: string }
  unevenRow: { row: number; columns: number }
  noTableChosen: None
  badMoment: { text: string }
}

/** Why a job's tasks are not yet offered to the scheduler, or cannot be placed for want of something on the nodes. */
export interface JobWaits extends RecoveryWaits {
  held: None
  /** In place of a reason or an ending that would show what is inside another member's job. */
  forInsiders: None
  awaitingJob: Dependency
  startsLater: { at: number }
  atOnceLimit: { most: number }
  backingOff: { at: number }
  gatheringInputs: { stage: string }
  inputsDelayed: { stage: string; why: Notice }
  lookingFor: Requirement
  noNodeHasItYet: Requirement
  lacksDiskSpace: { node: string; neededMiB: number }
}

/** What ends a job other than its own tasks. */
export interface JobEndings {
  ranAsEdited: None
  dependencyFailed: { id: number; state: JobState }
  stageFailed: { stage: string; tasks: number }
  inputsLost: { stage: string; why: Notice }
}

export interface JobErrors {
  badStageName: { name: string }
  inStage: { stage: string; why: Notice }
  someRefused: { refused: number; all: number; id: number; why: Notice }
  twoEnvironments: None
  commandUnused: None
  placeholdersLeft: { left: string[]; names: string[] }
  condaNotLoaded: { name: string }
  slurmLinesUnread: { file: string }
  repeatedStage: { name: string }
  driverIsOneTask: None
  uploadOrFolder: None
  outputOutside: { pattern: string }
  noNodeHasIt: Requirement & { others: string[] }
  dependencyCycle: { ids: number[] }
  hasStarted: { id: number }
  nothingToRerun: { id: number }
  beingCancelled: { id: number }
  notEnded: { id: number }
  unknownTemplate: { name: string }
  tooManyTemplates: { most: number }
}

export interface FileErrors {
  uploadTooLarge: Amount
  uploadGone: None
  emptyFolder: { folder: string }
  unreadableIgnoreFile: { file: string }
  changedMeanwhile: { file: string }
  unsafePath: { path: string }
  filesCutShort: None
  unknownTransfer: None
  tooManyTransfers: { most: number }
  tooManyFiles: { most: number }
  nothingDeclared: { id: number }
  outputUnmatched: { pattern: string; task: string; tasks: number }
  noOutputs: { id: number }
  notStarted: { id: number }
  filesDeleted: { id: number }
  filesMissing: { node: string; tasks: number }
  filesAway: { node: string; tasks: number }
  unnameableFiles: { node: string; example: string }
  noSuchFile: { path: string }
  cannotReadFiles: { detail: string }
  wouldReplace: { file: string }
  outputsUncollected: { id: number }
  filesInUse: { id: number }
}

export interface DriverErrors {
  driverUsage: { detail: string }
  requestDiffers: { name: string }
  unknownRequest: { name: string }
  tooManyShapes: { most: number }
  noRackFits: None
  driverIsEnding: None
}
