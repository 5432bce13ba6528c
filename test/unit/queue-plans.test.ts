import { expect, test } from 'vitest'
import { memberCeiling } from '../../src-main/model/queues/ceiling'
import { percent, weight } from '../../src-main/model/queues/config'
import { planDifferences } from '../../src-main/model/queues/differences'
import { addChild, copyOf, rebalance, renameQueue, shareEqually } from '../../src-main/model/queues/edits'
import { formatMeasure, parseGuarantee, parseMaximum } from '../../src-main/model/queues/notation'
import { planProblems } from '../../src-main/model/queues/problems'
import { resolveShares } from '../../src-main/model/queues/shares'
import { listQueues } from '../../src-main/model/queues/tree'
import { planOf, queue } from '../lab/virtual-lab'

const percents = ({ children }) => children.map(({ guarantee }) => guarantee.value)

test('a share is read as people write it, and written so that it reads back', () => {
  const written = {
    '25': '25%',
    ' 12.5 % ': '12.5%',
    '2W': '2w',
    '4 GPUs': '4 GPU',
    '64g, cpus=0.5': '0.5 CPU, 64G memory',
    'mem 50%; 2w cores': '2w CPU, 50% memory',
  }
  for (const [text, expected] of Object.entries(written)) {
    expect(formatMeasure(parseGuarantee(text)), text).toBe(expected)
    expect(parseGuarantee(expected)).toEqual(parseGuarantee(text))
  }
  expect(parseMaximum('50% of lab')).toEqual({ unit: 'labPercent', value: 50 })
  for (const text of ['', '-5', '12,5', '8 memory', '4G CPU', '1 CPU, 2 CPU', '50% of lab'])
    expect(() => parseGuarantee(text), text).toThrow('badShare')
  expect(() => parseMaximum('2w')).toThrow('badShare')
})

test.for([
  ['guaranteesDoNotAddUp', [queue('a', 33.3), queue('b', 33.3), queue('c', 33.3)]],
  ['guaranteesDoNotAddUp', [queue('a', 70), queue('b', 40), queue('c', weight(1))]],
  ['guaranteeOverMaximum', [queue('a', 60, { maximum: percent(50) }), queue('b', 40)]],
  [
    'amountsOverParent',
    [queue('a', parseGuarantee('2 GPU'), { children: [queue('b', parseGuarantee('3 GPU'))] })],
  ],
  ['nameTaken', [queue('a', 50), queue('a', 50)]],
  ['badName', [queue('a.b', 100)]],
  ['outOfRange', [queue('a', 100, { sliceSeconds: 0 })]],
  ['labelNotAllowed', [queue('a', 100, { labels: [], defaultLabel: 'fast' })]],
])('a plan is refused with %s', ([code, children]) => {
  expect(planProblems(planOf(children)).map((problem) => problem.code)).toEqual([code])
})

test('rebalancing keeps one share and the proportions of the others, and adds up exactly', () => {
  const { root } = planOf([queue('a', 70), queue('b', 40), queue('c', 20)])
  rebalance(root, '', root.children[0])
  expect(percents(root)).toEqual([70, 20, 10])
  shareEqually(root)
  expect(percents(root)).toEqual([33.33, 33.34, 33.33])
})

test('the default queue and the rules follow a queue that is renamed or divided', () => {
  const before = planOf([queue('a', 100)], {}, { rules: [{ match: 'everyone', name: '', queue: 'a' }] })
  const plan = copyOf(before)
  renameQueue(plan, plan.root.children[0], 'b')
  addChild(plan, listQueues(plan.root)[1], 'c')
  expect([plan.defaultQueue, plan.rules[0].queue, planProblems(plan)]).toEqual(['root.b.c', 'root.b.c', []])
  expect(planDifferences(before, plan)).toMatchObject({
    added: ['root.b', 'root.b.c'],
    removed: ['root.a'],
    changed: [],
    lab: [{ key: 'defaultQueue' }, { key: 'rules' }],
  })
})

test('a member’s ceiling is the lowest of the maximum, their factor and every job limit above them', () => {
  const settings = {
    memberFactor: 1.5,
    memberWeights: [{ member: 'bo', weight: 4 }],
    maximum: percent(50),
    limits: { runningJobs: 9 },
  }
  const plan = planOf(
    [queue('a', 20, settings), queue('b', 80)],
    { memberLimits: { runningJobs: 3 } },
    { namedLimits: [{ member: 'bo', runningJobs: 20 }] },
  )
  const [root, leaf] = listQueues(plan.root)
  const total = { cpuMilli: 10_000, memoryMiB: 1000, gpus: 0 }
  const of = (member) => memberCeiling(plan, leaf, resolveShares(root, '', total).get(leaf), total, member)
  expect(of('ada')).toMatchObject({
    resources: { cpuMilli: 3000 },
    isByMemberLimit: true,
    jobs: { runningJobs: 3 },
  })
  expect(of('bo')).toMatchObject({
    resources: { cpuMilli: 5000 },
    isByMemberLimit: false,
    jobs: { runningJobs: 9 },
  })
})
