import { describe, expect, test } from 'vitest'
import { importHadoop } from '../../../src-main/formats/hadoop'
import { grantOf } from '../../../src-main/model/queues/access'
import { amountsOf, percentOf } from '../../../src-main/model/queues/shares'
import {
  capacityXml,
  fairXml,
  fractionsOf,
  hasYarnFolder,
  LAB,
  queueAt,
  readYarnFile,
  refusalOf,
} from './support'

const labOf = (cluster) => (cluster ? { memoryMiB: cluster[0], cpuMilli: cluster[1] * 1000, gpus: 0 } : LAB)

function pairOf(fractions, lab) {
  const { memoryMiB, cpuMilli } = amountsOf(fractions, lab)
  return [memoryMiB, Math.floor(cpuMilli / 1000)]
}

const keyed = (values, key) =>
  Object.fromEntries(Object.entries(values ?? {}).map(([path, value]) => [`root.${path}.${key}`, value]))

function treeKeys(capacities) {
  const lists = {}
  for (const parts of Object.keys(capacities).map((path) => `root.${path}`.split('.'))) {
    const name = parts.pop()
    ;(lists[`${parts.join('.')}.queues`] ??= []).push(name)
  }
  return { ...lists, ...keyed(capacities, 'capacity') }
}

function expectNear(expected, actual, tolerance = 0) {
  for (const [path, value] of Object.entries(expected ?? {})) {
    expect(Math.abs(actual(path) - value), path).toBeLessThanOrEqual(tolerance)
  }
}

const checks = {
  'capacity-tree'({ input, expected, tolerance }) {
    const legacy = { 'legacy-queue-mode.enabled': input.legacyQueueMode ?? true }
    const xml = capacityXml({
      ...legacy,
      ...treeKeys(input.capacity),
      ...keyed(input.maximum, 'maximum-capacity'),
    })
    const lab = labOf(input.cluster)
    const shares = fractionsOf(importHadoop(xml).plan, lab)
    expectNear(expected.guaranteedPct, (path) => percentOf(shares[path].guarantee), tolerance)
    expectNear(expected.maximumPct, (path) => percentOf(shares[path].maximum), tolerance)
    for (const [path, pair] of Object.entries(expected.guaranteed ?? {})) {
      expect(pairOf(shares[path].guarantee, lab)).toEqual(pair)
    }
  },

  'sibling-sum'({ input, expected }) {
    const isValid = ({ parent, children }) => {
      const inside = Object.fromEntries(children.map((capacity, index) => [`parent.q${index}`, capacity]))
      return !refusalOf(capacityXml(treeKeys({ parent, rest: 100 - parent, ...inside })))
    }
    expect(input.rows.map(isValid)).toEqual(expected.valid)
  },

  'label-guarantee'({ input, expected, tolerance }) {
    const { '': plain, ...labelled } = input.capacityPct
    const labelKeys = Object.entries(labelled).map(([label, shares]) =>
      keyed(shares, `accessible-node-labels.${label}.capacity`),
    )
    const { plan } = importHadoop(capacityXml(Object.assign(treeKeys(plain), ...labelKeys)))
    for (const [label, memoryMiB] of Object.entries(input.partitionMb)) {
      const shares = fractionsOf(plan, { ...LAB, memoryMiB }, label)
      expectNear(
        expected.guaranteedMb[label],
        (path) => shares[path].guarantee.memoryMiB * memoryMiB,
        tolerance,
      )
    }
  },

  'acl-parse'({ input, expected }) {
    const parse = (text) => {
      const { plan } = importHadoop(
        capacityXml({ ...treeKeys({ a: 100 }), 'root.a.acl_submit_applications': text }),
      )
      const { everyone, members, groups } = queueAt(plan, 'a').config.submitAcl
      return { everyone, users: members, groups }
    }
    expect(input.strings.map(parse)).toEqual(expected.parsed)
  },

  'acl-check'({ input, expected }) {
    const isAllowed = ({ rootToLeaf, user, groups }) => {
      const paths = ['root', 'root.a', 'root.a.b']
      const leaf = rootToLeaf.length === 2 ? 'a' : 'a.b'
      const acls = Object.fromEntries(
        rootToLeaf.map((acl, depth) => [`${paths[depth]}.acl_submit_applications`, acl ?? '']),
      )
      const xml = capacityXml({
        ...treeKeys({ a: 100, [leaf]: 100 }),
        ...acls,
        'root.acl_administer_queue': ' ',
      })
      return (
        grantOf({ name: user, groups, admin: false }, 'submit', queueAt(importHadoop(xml).plan, leaf)) !==
        undefined
      )
    }
    expect(input.rows.map(isAllowed)).toEqual(expected.allowed)
  },

  'resource-string'({ input, expected }) {
    const lab = labOf(input.cluster)
    const parse = (text) => {
      const xml = fairXml(`<queue name="a"><maxResources>${text}</maxResources></queue>`)
      return refusalOf(xml)?.code === 'badFileValue'
        ? null
        : pairOf(fractionsOf(importHadoop(xml).plan, lab).a.maximum, lab)
    }
    expect(input.strings.map(parse)).toEqual(expected.parsed)
  },
}

const cases = hasYarnFolder ? JSON.parse(readYarnFile('cases.json')).cases : []

describe.skipIf(!hasYarnFolder)("YARN's cases, through the importer", () => {
  test.each(Object.keys(checks))('%s', (kind) => {
    const ofKind = cases.filter((item) => item.kind === kind)
    expect(ofKind).not.toEqual([])
    for (const item of ofKind) checks[kind](item)
  })
})
