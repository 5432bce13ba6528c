import type { InputErrors, Notice, QueueErrors } from './notices'
import type { Inherited } from './queues/config'

type None = Record<string, never>

/** A key or element of a file, and the line that it starts on. */
interface Place {
  key: string
  line: number
}

/** What a value should have been. */
export type ValueKind =
  | 'number'
  | 'wholeNumber'
  | 'fraction'
  | 'capacity'
  | 'maximumCapacity'
  | 'resources'
  | 'mapping'
  | 'jsonRules'

export type IgnoredBecause =
  | 'unknown'
  | 'misplaced'
  | 'repeated'
  | 'queueNotListed'
  | 'onlyForLeaves'
  | 'onlyForParents'
  | 'rootHasEverything'
  | 'protectedAbove'
  | 'createsQueues'
  | 'otherFile'
  | 'otherMappingFormat'
  | 'yarnKeyDecides'
  | 'unknownResource'
  | 'percentMinimum'
  | 'parentsCompareDominant'
  | 'ruleNotExpressible'
  | 'ruleNotReached'
  | 'hadoopTuning'
  | 'preemptionPace'
  | 'accessAlwaysChecked'
  | 'noSuchSetting'

export type QueueSetting =
  | keyof Inherited
  | 'guarantee'
  | 'maximum'
  | 'minimum'
  | 'labelShares'
  | 'priority'
  | 'stopped'
  | 'limits'
  | 'memberLimits'

export type LabSetting =
  'rules' | 'compareBy' | 'allocationUnitMiB' | 'tolerancePercent' | 'sharedLabels' | 'namedLimits'

export type PlanFault = Notice<keyof InputErrors | keyof QueueErrors>

interface FileRefusals {
  fileTooLarge: { megabytes: number }
  malformedXml: { line: number; detail: string }
  xmlEntities: { line: number }
  notASchedulerFile: { element: string }
  noQueuesInFile: None
  tooManyInFile: { of: 'labels' | 'memberWeights' | 'rules'; most: number }
  badFileValue: Place & { value: string; expected: ValueKind }
  badFileChoice: Place & { value: string; choices: string[] }
  namelessElement: Place
  queueBesideRoot: Place
  runningUnderStopped: Place
  mixedCapacityModes: { queue: string; line: number | null }
  sharesOfNothing: { queue: string; label: string; line: number | null }
  /** The file reads well, but describes queues that cannot be. */
  contradictoryFile: { queue: string | null; key: string | null; line: number | null; cause: PlanFault }
}

interface ImportNotices {
  keysIgnored: { reason: IgnoredBecause; keys: string[] }
  rootOpen: None
  defaultQueueChosen: { queue: string }
  defaultQueueStopped: { queue: string }
  strayAclSpace: { key: string; groups: string[] }
  preemptsAnyTask: None
}

interface ExportNotices {
  queueSettingNotExported: { setting: QueueSetting; queues: string[] }
  labSettingNotExported: { setting: LabSetting }
  aclNamesNotExported: { queue: string; names: string[] }
  hadoopPreemptsDifferently: None
  keysForYarnSite: { keys: string[] }
  keysForHadoop1: None
}

/** Why a Hadoop scheduler file is refused, and what is worth knowing about one that is read or written. */
export interface FormatNotices extends FileRefusals, ImportNotices, ExportNotices {}
