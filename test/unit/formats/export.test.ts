import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { exportHadoop, importHadoop } from '../../../src-main/formats/hadoop'
import {
  initialPlan,
  newQueue,
  nobody,
  ORDERINGS,
  percent,
  planAround,
  PREEMPTIBLE,
  weight,
} from '../../../src-main/model/queues/config'
import { planProblems } from '../../../src-main/model/queues/problems'
import { isLeaf, listQueues } from '../../../src-main/model/queues/tree'
import { codesOf, LAB, NO_NODES, queueAt, refusalOf, resolved, routeOf, sharesOf } from './support'

const FORMATS = ['capacity', 'fair']
const amount = (value) => ({ unit: 'amount', value })
const planOf = (children, more = {}) => ({
  ...planAround(newQueue('root', percent(100), { children }), `root.${children[0].name}`),
  ...more,
})
const readBack = (plan, format, total = LAB) => importHadoop(exportHadoop(plan, format, total).xml).plan
const lostIn = (plan, format) =>
  exportHadoop(plan, format, LAB).notices.flatMap(({ params }) => params.setting ?? [])

describe.each(FORMATS)('an export as %s', (format) => {
  test('keeps root closed', () => {
    const { plan, notices } = importHadoop(exportHadoop(initialPlan(), format, NO_NODES).xml)
    expect(plan.root).toMatchObject({ submitAcl: nobody(), adminAcl: nobody() })
    expect(codesOf(notices)).not.toContain('rootOpen')
  })

  test('leaves out the names that Hadoop would read as somebody else', () => {
    const submitAcl = {
      everyone: false,
      members: ['Ann Lee', 'a,b', '*', 'bob'],
      groups: ['x --> <y>', '${user.name}'],
    }
    const { xml, notices } = exportHadoop(planOf([newQueue('a', percent(100), { submitAcl })]), format, LAB)
    expect(queueAt(importHadoop(xml).plan, 'a').config.submitAcl).toEqual({
      everyone: false,
      members: ['bob'],
      groups: [],
    })
    expect(notices[0].params).toEqual({
      queue: 'root.a',
      names: ['Ann Lee', 'a,b', '*', 'x --> <y>', '${user.name}'],
    })
    expect(xml.slice(0, xml.indexOf('-->'))).toContain('"Ann Lee"')
  })

  test('names what no format has', () => {
    const plan = planOf([newQueue('default', percent(100), { ordering: 'roundRobin', maxPriority: 3 })], {
      sharedLabels: ['gpu'],
    })
    expect(lostIn(plan, format)).toEqual(['ordering', 'maxPriority', 'sharedLabels'])
  })

  test('keeps a default queue that an import would not choose', () => {
    const plan = planOf([newQueue('a', weight(1)), newQueue('default', weight(1))])
    expect(routeOf(readBack(plan, format), 'ann')).toBe('root.a')
    expect(lostIn(plan, format)).toEqual([])
  })

  test('keeps the shares of mixed siblings', () => {
    const plan = planOf([
      newQueue('a', { unit: 'each', of: { memoryMiB: amount(8192), cpuMilli: amount(8000) } }),
      newQueue('b', percent(50)),
      newQueue('c', weight(30_000)),
      newQueue('d', weight(10_000)),
    ])
    expect(sharesOf(readBack(plan, format))).toEqual(sharesOf(plan))
  })
})

test('a guarantee of GPUs alone gets its part of memory in a capacity file, with a notice', () => {
  const plan = planOf([newQueue('a', { unit: 'each', of: { gpus: amount(2) } }), newQueue('b', weight(1))])
  expect(queueAt(readBack(plan, 'capacity'), 'a').config.guarantee.of.memoryMiB).toEqual(amount(8192))
  expect(lostIn(plan, 'capacity')).toContain('guarantee')
})

test('a rule that refuses survives as JSON in a capacity file, and is named as lost from a fair one', () => {
  const plan = planOf([newQueue('default', percent(100))], {
    rules: [{ match: 'member', name: 'Ann Lee', queue: null }],
  })
  expect(readBack(plan, 'capacity').rules).toEqual(plan.rules)
  expect(lostIn(plan, 'fair')).toEqual(['rules'])
})

describe('random plans', () => {
  const SEEDED = { seed: 20_240_607, numRuns: 150 }
  const between = (min, max) => fc.integer({ min, max })
  const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true })
  const names = fc.uniqueArray(fc.constantFrom('ann', 'j.doe', 'Ann Lee', 'é&<"', '--'), { maxLength: 3 })
  const acl = fc.record({ everyone: fc.boolean(), members: names, groups: names })
  const amounts = some({
    memoryMiB: between(0, 9000).map(amount),
    cpuMilli: between(0, 9000).map(amount),
    gpus: between(0, 3).map(amount),
  })
  const each = amounts.map((of) => ({ unit: 'each', of }))
  const guarantee = fc.oneof(between(0, 30).map(percent), between(0, 20_000).map(weight), each)
  const maximum = fc.oneof(
    fc.constant(percent(100)),
    fc.record({ unit: fc.constantFrom('percent', 'labPercent'), value: between(30, 100) }),
    each,
  )
  const limits = some({
    acceptedJobs: between(0, 99),
    runningJobs: between(0, 99),
    activeTasks: between(0, 99),
  })
  const settings = some({
    submitAcl: acl,
    adminAcl: acl,
    limits,
    memberLimits: limits,
    minimum: some({ memoryMiB: between(0, 9000), gpus: between(0, 3) }),
    labelShares: fc.record({ label: fc.constant('gpu'), guarantee, maximum }).map((share) => [share]),
    labels: fc.constantFrom(null, [], ['gpu']),
    ordering: fc.constantFrom(...ORDERINGS),
    childOrder: fc.constantFrom('share', 'priority', 'age'),
    preemptible: fc.constantFrom(...PREEMPTIBLE),
    stopped: fc.boolean(),
    priorities: fc.boolean(),
    memberFactor: fc.option(between(1, 9)),
    memberWeights: names.map((members) => members.map((member) => ({ member, weight: 2 }))),
    driverPercent: between(0, 100),
    guaranteeTimeoutSeconds: fc.option(between(0, 600)),
  })
  const queue = (depth) =>
    fc
      .tuple(
        guarantee,
        maximum,
        settings,
        depth === 0 ? fc.constant([]) : fc.array(queue(depth - 1), { minLength: depth - 1, maxLength: 3 }),
      )
      .map(([own, most, more, inside]) => {
        const children = inside.map((child, index) => ({ ...child, name: `q${index}` }))
        return newQueue('root', own, { ...more, maximum: most, children, allowUnassigned: true })
      })
  const rule = fc.record({
    match: fc.constantFrom('member', 'group', 'everyone'),
    name: fc.constantFrom('ann', 'Ann Lee'),
    queue: fc.constantFrom(null, 'root.%user', 'root.q0.%user', '%primary_group'),
  })
  const lab = some({
    rules: fc.array(rule, { maxLength: 3 }),
    rulesOverride: fc.boolean(),
    sharedJobLimit: fc.constantFrom(
      { form: 'accepted', jobs: 500 },
      { form: 'running', jobs: 40, acceptFactor: 3 },
    ),
  })
  const plans = fc
    .tuple(queue(2), lab)
    .map(([root, more]) => ({
      ...planAround({ ...root, guarantee: percent(100) }, listQueues(root).findLast(isLeaf).path),
      ...more,
    }))
    .filter((plan) => planProblems(plan).length === 0)

  test.each(FORMATS)(
    'always export as %s, and what is imported from that survives another round',
    (format) => {
      const survives = (plan, total) => {
        const once = readBack(plan, format, total)
        expect(resolved(readBack(once, format, total))).toEqual(resolved(once))
      }
      fc.assert(fc.property(plans, fc.constantFrom(LAB, NO_NODES), survives), SEEDED)
    },
  )

  test.each(FORMATS)('never gain a name in an access list as %s', (format) => {
    const grantsOf = ({ root }) =>
      listQueues(root).flatMap(({ path, config }) =>
        ['submitAcl', 'adminAcl'].flatMap((list) => {
          const { everyone, members, groups } = config[list] ?? nobody()
          const holders = everyone
            ? ['everyone']
            : [...members.map((name) => `u:${name}`), ...groups.map((name) => `g:${name}`)]
          return holders.map((holder) => `${path} ${list} ${holder}`)
        }),
      )
    const gainsNone = (plan) =>
      void expect(grantsOf(plan)).toEqual(expect.arrayContaining(grantsOf(readBack(plan, format))))
    fc.assert(fc.property(plans, gainsNone), SEEDED)
  })

  test('give only refusals when their files are damaged', () => {
    const junk = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.constantFrom('', '-1', '1e99', '[]', '[memory=]', '%', '__proto__', 'root', '{"rules":[{}]}', ','),
    )
    const isReadOrRefused = (plan, format, edits) => {
      const { xml } = exportHadoop(plan, format, LAB)
      const values = [...xml.matchAll(/(?<=>)[^<\n]+(?=<)|(?<==")[^"]*/g)]
      for (const [place, text] of edits) {
        const { index, 0: old } = values[place % values.length]
        const damaged = [
          xml.slice(0, index) + text + xml.slice(index + old.length),
          xml.slice(0, place % xml.length) + text,
          text,
        ]
        for (const file of damaged) expect(refusalOf(file)?.words ?? '').not.toContain('undefined')
      }
    }
    const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), junk), { minLength: 8, maxLength: 8 })
    fc.assert(fc.property(plans, fc.constantFrom(...FORMATS), edits, isReadOrRefused), SEEDED)
  })
})
