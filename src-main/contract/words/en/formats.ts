import type {
  FormatNotices,
  IgnoredBecause,
  LabSetting,
  PlanFault,
  QueueSetting,
  ValueKind,
} from '../../../model/format-notices'
import type { Notices } from '../../../model/notices'
import type { Words } from '../catalogue'
import { inputErrors, queueErrors } from './errors'

const expectations: Record<ValueKind, string> = {
  number: 'a number, like 2 or 0.5',
  wholeNumber: 'a whole number, like 20',
  fraction: 'a fraction from 0 to 1, like 0.1 for 10%',
  capacity: 'a percentage like 25, a weight from 0w to 10000w, or amounts like [memory=8192,vcores=4]',
  maximumCapacity: 'a percentage like 80, -1 for no limit, or amounts like [memory=8192,vcores=4]',
  resources: 'amounts like "8192 mb, 4 vcores" or percentages like "50% memory, 25% cpu"',
  mapping: 'mappings like u:alice:research or g:students:teaching, with commas between them',
  jsonRules: 'JSON like {"rules": [{"type": "user", "matches": "*", "policy": "user"}]}',
}

const reasons: Record<IgnoredBecause, string> = {
  unknown: 'Labyard knows no such scheduler setting (check the spelling)',
  misplaced: 'Hadoop does not read it in that place either',
  repeated: 'it is given again later, and only the last counts',
  queueNotListed: "the queue is missing from its parent's list of queues",
  onlyForLeaves: 'it has no effect on a queue that has queues inside it',
  onlyForParents: 'it is only for a queue that has queues inside it',
  rootHasEverything: 'root always has the whole lab and every label',
  protectedAbove: 'a queue above forbids preemption',
  createsQueues: 'Labyard never creates queues by itself (add the queues that you need)',
  otherFile: 'other files are not read (paste their contents in)',
  otherMappingFormat: 'mapping-rule-format selects the other form of mappings',
  yarnKeyDecides: "it is Hadoop 1's, and YARN's keys decide in this file",
  unknownResource: 'queues share only memory, CPUs and GPUs',
  percentMinimum: 'a minimum must be in amounts, not percent',
  parentsCompareDominant: 'the queues of a fair file are compared by every resource, not by memory alone',
  ruleNotExpressible: "Labyard's rules cannot state it",
  ruleNotReached: 'an earlier rule always decides',
  hadoopTuning: "it tunes Hadoop's own machinery",
  preemptionPace: 'Labyard does not pace preemption, and takes just what a waiting task needs',
  accessAlwaysChecked: 'Labyard always checks access',
  noSuchSetting: "Labyard's queues have no such setting",
}

const queueSettings: Record<QueueSetting, string> = {
  guarantee: 'exact guarantee',
  maximum: 'exact maximum',
  minimum: 'minimum share',
  labelShares: 'share of labelled nodes',
  priority: 'queue priority',
  stopped: 'stopped state',
  limits: 'job limits',
  memberLimits: 'job limits for each member',
  ordering: 'ordering of jobs',
  childOrder: 'ordering of the queues inside',
  sliceSeconds: 'time slice',
  priorities: 'switch for job priorities',
  maxPriority: 'highest priority for members',
  memberMinimumPercent: "members' minimum percent",
  memberFactor: "members' limit factor",
  memberWeights: "members' weights",
  driverPercent: "drivers' share",
  preemptible: 'choice of tasks that may be preempted',
  warningSignal: 'warning signal',
  graceSeconds: 'grace period',
  guaranteeTimeoutSeconds: 'wait before preempting for the guarantee',
  fairShareTimeoutSeconds: 'wait before preempting for the fair share',
  fairShareThresholdPercent: 'fair share threshold',
  strictMemory: 'strict memory limit',
  virtualMemoryRatio: 'limit on virtual memory',
  logLimitMiB: 'limit on log size',
  labels: 'allowed labels',
  defaultLabel: 'default label',
}

const APPROXIMATED: QueueSetting[] = ['guarantee', 'maximum', 'ordering']

const labSettings: Record<LabSetting, string> = {
  rules: 'all the rules that send jobs to queues, with the default queue',
  compareBy: 'that shares are compared by memory alone',
  allocationUnitMiB: 'the allocation unit',
  tolerancePercent: 'how far a queue may exceed its guarantee without being preempted',
  sharedLabels: 'which labels are not exclusive',
  namedLimits: 'all the job limits of named members',
}

const counted = { labels: 'labels', memberWeights: 'user weights for one queue', rules: 'mappings' }

const faults: Words<Pick<Notices, PlanFault['code']>> = { ...inputErrors, ...queueErrors }

function faultInWords<Code extends PlanFault['code']>(fault: { code: Code; params: Notices[Code] }): string {
  return faults[fault.code](fault.params)
}

function at(line: number | null, name: string | null = null): string {
  const place = [line === null ? null : `Line ${line}`, name].filter(Boolean).join(', ')
  return place && `${place}: `
}

export const formatNotices: Words<FormatNotices> = {
  fileTooLarge: ({ megabytes }) => `The file is larger than ${megabytes} MB, the most that Labyard imports.`,
  malformedXml: ({ line, detail }) =>
    `The XML is broken at or after line ${line} (${detail}). Repair it, or copy the whole file again.`,
  xmlEntities: ({ line }) =>
    `${at(line)}The file defines XML entities, which Labyard does not expand. Write their values in place.`,
  notASchedulerFile: ({ element }) =>
    `The file starts with <${element}>. Choose a capacity-scheduler.xml (<configuration>) or a fair-scheduler.xml (<allocations>).`,
  noQueuesInFile: () => 'The file defines no queues. List them in yarn.scheduler.capacity.root.queues.',
  tooManyInFile: ({ of, most }) =>
    `The file has more than ${most} ${counted[of]}. Remove those that the lab does not need.`,
  badFileValue: ({ key, line, value, expected }) =>
    `${at(line, key)}"${value}" cannot be used. Write ${expectations[expected]}.`,
  badFileChoice: ({ key, line, value, choices }) =>
    `${at(line, key)}"${value}" cannot be used. Write one of ${choices.join(', ')}.`,
  namelessElement: ({ key, line }) => `${at(line)}This ${key} has no name. Give it one, or remove it.`,
  queueBesideRoot: ({ key, line }) => `${at(line)}The queue ${key} stands beside root. Move it inside root.`,
  runningUnderStopped: ({ key, line }) =>
    `${at(line, key)}A queue cannot be RUNNING inside a stopped one. Remove this key, or start its parent.`,
  mixedCapacityModes: ({ queue, line }) =>
    `${at(line)}The capacities of ${queue} and the queues inside it mix percentages, weights or amounts in a way that legacy queue mode forbids. Use one kind, or set yarn.scheduler.capacity.legacy-queue-mode.enabled to false.`,
  sharesOfNothing: ({ queue, label, line }) =>
    `${at(line)}${queue} has a capacity of 0${label && ` for the label ${label}`}, but queues inside it have more. Give it a capacity, or set theirs to 0.`,
  contradictoryFile: ({ queue, key, line, cause }) => at(line, key ?? queue) + faultInWords(cause),

  keysIgnored: ({ reason, keys }) => `Ignored, because ${reasons[reason]}: ${keys.join(', ')}.`,
  rootOpen: () =>
    "Root lets everyone submit or administer, so the queues' own access lists keep nobody out. Close root to make them count.",
  defaultQueueChosen: ({ queue }) =>
    `The file has no leaf root.default, so jobs that name no queue go to ${queue}. You can choose another.`,
  defaultQueueStopped: ({ queue }) =>
    `The default queue ${queue} is stopped, so jobs that name no queue are refused. Start it, or choose another.`,
  strayAclSpace: ({ key, groups }) =>
    `In ${key}, everything after the first space names groups, as in Hadoop: ${groups.map((group) => `"${group}"`).join(', ')}. If members were meant, remove the space.`,
  preemptsAnyTask: () =>
    "The file turns on Hadoop's preemption, so tasks may be stopped even if they are not restartable. You can change this for each queue.",

  queueSettingNotExported: ({ setting, queues }) =>
    `This format cannot express the ${queueSettings[setting]} of ${queues.join(', ')}.${APPROXIMATED.includes(setting) ? ' The nearest that it has is written.' : ''}`,
  labSettingNotExported: ({ setting }) => `This format cannot express ${labSettings[setting]}.`,
  aclNamesNotExported: ({ queue, names }) =>
    `Hadoop's access lists cannot hold ${names.map((name) => `"${name}"`).join(', ')}, so they are left out of ${queue}. Add them under their Hadoop names.`,
  hadoopPreemptsDifferently: () =>
    'Hadoop cannot limit preemption to restartable tasks. It preempts nothing until yarn-site.xml turns that on, and then any task.',
  keysForYarnSite: ({ keys }) =>
    `Hadoop reads these from yarn-site.xml, so copy them there: ${keys.join(', ')}.`,
  keysForHadoop1: () =>
    'YARN cannot limit active tasks, switch priorities off or share out running jobs. These are written as mapred.capacity-scheduler keys, which Labyard reads and YARN ignores.',
}
