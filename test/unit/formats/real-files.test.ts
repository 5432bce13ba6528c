import { readdirSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { inWords } from '../../../src-main/contract/words'
import { exportHadoop, importHadoop } from '../../../src-main/formats/hadoop'
import { grantOf } from '../../../src-main/model/queues/access'
import { jobLimitsOf } from '../../../src-main/model/queues/limits'
import { listQueues } from '../../../src-main/model/queues/tree'
import {
  codesOf,
  hasYarnFolder,
  ignoredIn,
  LAB,
  NO_NODES,
  queueAt,
  readYarnFile,
  refusalOf,
  resolved,
  routeOf,
  sharesOf,
  YARN_FOLDER,
} from './support'

const names = hasYarnFolder
  ? readdirSync(`${YARN_FOLDER}configs`).filter((name) => name.endsWith('.xml'))
  : []
const textOf = (number) => readYarnFile(`configs/${names.find((name) => name.startsWith(number))}`)
const imported = (number) => importHadoop(textOf(number))

const weightsOf = ({ root }) =>
  Object.fromEntries(
    listQueues(root)
      .slice(1)
      .map(({ path, config }) => [path.slice('root.'.length), config.guarantee.value]),
  )

/** Reverses the properties, keeping those of one name in their order. */
function reordered(text) {
  const blocks = text.replace(/<!--.*?-->/gs, '').match(/<property>.*?<\/property>/gs)
  const byName = Map.groupBy(blocks ?? [], (block) => /<name>(.*?)<\/name>/s.exec(block)[1].trim())
  return blocks ? `<configuration>${[...byName.values()].reverse().flat().join('\n')}</configuration>` : text
}

const SHARES = {
  '01': { default: '100/100' },
  '02': { default: '100/100' },
  '03': { default: '100/100' },
  '04': {
    Applications: '100/100',
    'Applications.Development': '50/50',
    'Applications.Quality': '50/50',
    default: '0/0',
  },
  '05': { gpu4: '50/100', gpu1: '50/100' },
  '06': {
    default: '60/100',
    fruit: '40/50',
    'fruit.apples': '20/50',
    'fruit.bananas': '10/25',
    'fruit.oranges': '10/30',
  },
  '07': { default: '10/100', highPriority: '70/100', lowPriority: '20/100' },
  '08': {
    data_high: '80/100',
    'data_high.user_M': '40/80',
    'data_high.user37': '40/80',
    default: '10/10',
    data_low: '10/10',
  },
  10: { production: '70/90', development: '20/50', 'auto-parent': '10/100' },
  12: {
    default: '12.5/100',
    test_1: '50/100',
    'test_1.test_1_1': '6.25/100',
    'test_1.test_1_2': '6.25/100',
    'test_1.test_1_3': '37.5/100',
    test_2: '37.5/100',
  },
}
const WEIGHTS = {
  13: {
    default: 10,
    users: 30,
    'users.alice': 1,
    'users.bob': 1,
    'users.charlie': 1,
    users2: 10,
    'users2.dave': 1,
    'users2.eric': 1,
  },
  14: { azkaban: 20, zeepelin: 70, default: 10 },
  15: { dd_edw: 1, bdp_jdmp_bm: 1, bdp_jdmp_risk: 1, bdp_jdmp_recsys: 1, search: 1, spark: 1, ad: 1 },
  16: { default: 10, hive: 90 },
  17: { limited: 1, fifo: 1, 'fifo.one': 1, 'fifo.two': 1, fair: 1, 'fair.one': 1, 'fair.two': 1 },
}
const LOADING = Object.keys({ ...SHARES, ...WEIGHTS }).sort()

describe.skipIf(!hasYarnFolder)('real scheduler files', () => {
  test('every file is covered', () => {
    expect(names.map((name) => name.slice(0, 2)).sort()).toEqual([...LOADING, '09', '18'].sort())
  })

  test.each(Object.entries(SHARES))('%s has the listed shares', (number, shares) => {
    expect(sharesOf(imported(number).plan)).toEqual(shares)
  })

  test.each(Object.entries(WEIGHTS))('%s has the listed weights', (number, weights) => {
    expect(weightsOf(imported(number).plan)).toEqual(weights)
  })

  test.each(LOADING)('%s is the same with a byte-order mark, CRLF or reordered properties', (number) => {
    const text = textOf(number)
    for (const variant of [`\uFEFF${text}`, text.replace(/\r?\n/g, '\r\n'), reordered(text)]) {
      expect(importHadoop(variant)).toEqual(imported(number))
    }
  })

  test.each(LOADING)('%s comes back from its own format unchanged', (number) => {
    const { plan, format, notices } = imported(number)
    expect(notices.map(inWords).join()).not.toContain('undefined')
    for (const total of [LAB, NO_NODES]) {
      const exported = exportHadoop(plan, format === 'fair' ? 'fair' : 'capacity', total)
      expect(resolved(importHadoop(exported.xml).plan)).toEqual(resolved(plan))
      expect(codesOf(exported.notices).join()).not.toContain('NotExported')
    }
  })

  test.each(LOADING)('%s keeps its shares in the other format', (number) => {
    const { plan, format } = imported(number)
    const { xml } = exportHadoop(plan, format === 'fair' ? 'capacity' : 'fair', LAB)
    const figures = (shares) => Object.values(shares).flatMap((share) => share.split('/').map(Number))
    expect(figures(sharesOf(importHadoop(xml).plan))).toEqual(
      figures(sharesOf(plan)).map((figure) => expect.closeTo(figure, 3)),
    )
  })

  test("02 has Hadoop 1's job limits", () => {
    const { plan, format } = imported('02')
    expect(format).toBe('hadoop1')
    expect(jobLimitsOf(queueAt(plan, 'default'), 1, plan).whole).toEqual({
      runningJobs: 3000,
      acceptedJobs: 30_000,
      activeTasks: 200_000,
    })
  })

  test.each([
    ['03', 'rootHasEverything', 'root.accessible-node-labels.default.capacity'],
    ['03', 'misplaced', 'default.minimum-user-limit-percent'],
    ['03', 'unknown', 'root.default.acl_administer_jobs'],
    ['04', 'onlyForLeaves', 'root.Applications.ordering-policy'],
    ['07', 'repeated', 'root.default.capacity'],
    ['07', 'queueNotListed', 'root.unfunded.capacity'],
    ['08', 'onlyForLeaves', 'root.data_high.user-limit-factor'],
    ['10', 'onlyForParents', 'root.production.ordering-policy'],
    ['10', 'queueNotListed', 'root.gpu-queue.accessible-node-labels.gpu.capacity'],
    ['10', 'createsQueues', 'root.auto-parent.auto-create-child-queue.enabled'],
    ['14', 'misplaced', '<queuePlacementPolicy> in root'],
    ['14', 'misplaced', '<defaultMinSharePreemptionTimeout> in root.azkaban'],
    ['14', 'unknown', '<userMaxJobsDefault> in root.default'],
    ['17', 'unknown', '<defaultSchedulingMode> in <allocations>'],
  ])('%s ignores as %s: %s', (number, reason, key) => {
    expect(ignoredIn(imported(number).notices)[reason]).toContain(key)
  })

  test('04 has a closed root, so the lists of its leaves count', () => {
    const { plan, notices } = imported('04')
    const admits = (name, groups = []) =>
      !!grantOf({ name, groups }, 'submit', queueAt(plan, 'Applications.Development'))
    expect(['dev1', 'dev2', 'admin', 'yarn', 'hdfs', 'qa1'].filter((name) => !admits(name))).toEqual(['qa1'])
    expect(
      ['development', 'applications', 'hadoop', 'quality'].filter((group) => !admits('x', [group])),
    ).toEqual(['quality'])
    expect(codesOf(notices)).not.toContain('rootOpen')
    expect(codesOf(notices)).toContain('defaultQueueStopped')
  })

  test('05 gives each label to one queue', () => {
    const { plan } = imported('05')
    expect(plan).toMatchObject({ compareBy: 'dominant', defaultQueue: 'root.gpu4' })
    expect(sharesOf(plan, LAB, 'nvidia2080')).toEqual({ gpu4: '100/100', gpu1: '0/100' })
    expect(queueAt(plan, 'gpu1').settings).toMatchObject({
      labels: ['quadro2000'],
      defaultLabel: 'quadro2000',
    })
  })

  test("08 keeps a parent's factor from its leaves", () => {
    const { plan } = imported('08')
    expect(['default', 'data_high.user_M'].map((path) => queueAt(plan, path).settings.memberFactor)).toEqual([
      0.3, 1,
    ])
  })

  test('10 and 13 send jobs where their rules say', () => {
    expect(imported('10').plan.rules).toHaveLength(2)
    expect(routeOf(imported('10').plan, 'ann', ['developers'])).toBe('root.development')
    expect(['bob', 'zoe'].map((name) => routeOf(imported('13').plan, name))).toEqual([
      'root.users.bob',
      'root.default',
    ])
  })

  test('13 has maximums in percent of the lab', () => {
    const shares = sharesOf(imported('13').plan)
    const maximums = ['default', 'users', 'users.charlie', 'users2.eric'].map(
      (path) => shares[path].split('/')[1],
    )
    expect(maximums).toEqual(['50', '75', '25', '55'])
  })

  test('15 limits queues and users, and leaves root open', () => {
    const { plan, notices } = imported('15')
    expect(queueAt(plan, 'spark').config).toMatchObject({
      minimum: { memoryMiB: 466_944, cpuMilli: 300_000 },
      limits: { runningJobs: 20 },
    })
    expect(plan.root.memberLimits).toEqual({ runningJobs: 5 })
    expect(plan.namedLimits).toHaveLength(7)
    expect(codesOf(notices)).toContain('rootOpen')
  })

  test('16 hands its preemption defaults down', () => {
    expect(queueAt(imported('16').plan, 'hive').settings).toMatchObject({
      fairShareThresholdPercent: 80,
      guaranteeTimeoutSeconds: 60,
      fairShareTimeoutSeconds: 120,
    })
  })

  test('09 and 18 are refused with the place and cause', () => {
    expect(refusalOf(textOf('09')).words).toMatch(/line \d\d.*unclosed.*configuration/)
    expect(refusalOf(textOf('18')).words).toMatch(/^Line 84, <queueMaxAppsDefault> .*"qqq"/)
  })
})
