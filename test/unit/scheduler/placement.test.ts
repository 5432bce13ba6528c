import { expect, test } from 'vitest'
import { percent } from '../../../src-main/model/queues/config'
import { oneQueue, planOf, queue, VirtualLab } from '../../lab/virtual-lab'

test('memory-heavy tasks land beside CPU-heavy ones', () => {
  const lab = new VirtualLab(oneQueue(), { a: { memoryMiB: 8000 }, b: { memoryMiB: 8000 } })
  const shapes = [
    { cpus: 4, memoryMiB: 500 },
    { cpus: 0.5, memoryMiB: 4000 },
  ]
  const nodes = [...shapes, ...shapes].map((shape) => lab.start(shape).nodes[0])
  expect(nodes).toEqual(['a', 'b', 'b', 'a'])
})

const RACKS = { a1: { cpus: 1, rack: 'a' }, a2: { cpus: 1, rack: 'a' }, b1: { cpus: 1, rack: 'b' } }

test('a required node or rack, and exclusions, are never given up', () => {
  for (const [placement, nodes] of [
    [{ node: 'a2' }, ['a2']],
    [{ rack: 'a' }, ['a1', 'a2']],
    [{ rack: 'a', exclude: ['a1'] }, ['a2']],
  ]) {
    const lab = new VirtualLab(oneQueue(), RACKS)
    lab.submit({ placement, tasks: 3 })
    expect(lab.run().jobs[0].nodes).toEqual(nodes)
  }
  expect(() => new VirtualLab(oneQueue(), RACKS).submit({ placement: { rack: 'c' } })).toThrow(
    'noNodeMatches',
  )
})

test('a preference widens from the node to its rack and then to anywhere', () => {
  const lab = new VirtualLab(oneQueue(), RACKS)
  const job = lab.start({ placement: { node: 'a2', preferred: true }, tasks: 3 })
  expect(lab.why(job).code).toBe('awaitingPreferred')
  expect(lab.run().events.map(({ node, time }) => `${node}@${time}`)).toEqual(['a2@0', 'a1@5', 'b1@10'])
})

const LABELLED = { plain: { cpus: 2 }, fast: { cpus: 4, label: 'fast' } }
const forLabel = (guarantee) => ({
  labelShares: [{ label: 'fast', guarantee: percent(guarantee), maximum: percent(100) }],
})

test('an exclusive label takes only jobs that ask for it, in shares of its own', () => {
  const plan = planOf([
    queue('a', 50, forLabel(25)),
    queue('b', 50, { ...forLabel(75), defaultLabel: 'fast' }),
    queue('c', 0, { labels: [] }),
  ])
  const lab = new VirtualLab(plan, LABELLED)
  expect(lab.start({ queue: 'c', tasks: 9 }).nodes).toEqual(['plain', 'plain'])
  const jobs = [
    lab.submit({ queue: 'a', tasks: 9, placement: { label: 'fast' } }),
    lab.submit({ queue: 'b', tasks: 9 }),
  ]
  lab.pass()
  expect(jobs.map(({ running }) => running)).toEqual([1, 3])
  expect(() => lab.submit({ queue: 'c', placement: { node: 'fast' } })).toThrow('labelNotAllowed')
})

test('a shared label lends its idle nodes, and takes them back from its guests first', () => {
  const plan = planOf(
    [queue('a', 50, forLabel(50)), queue('b', 50, forLabel(50))],
    {},
    { sharedLabels: ['fast'] },
  )
  const lab = new VirtualLab(plan, LABELLED)
  const borrower = lab.start({ queue: 'b', tasks: 3, restartable: true, placement: { label: 'fast' } })
  const guest = lab.start({ queue: 'a', tasks: 3, restartable: true })
  expect(guest.nodes).toEqual(['plain', 'plain', 'fast'])

  const owner = lab.submit({ queue: 'a', placement: { label: 'fast' } })
  lab.run(20)
  expect([owner.running, guest.preempted, borrower.preempted]).toEqual([1, 1, 0])
})

test('relabelling a node leaves its tasks running and its sums right', () => {
  const lab = new VirtualLab(oneQueue(), { n: { cpus: 2 } })
  const job = lab.start({ tasks: 3, seconds: 10 })
  lab.setNode('n', { cpus: 2, label: 'fast' })
  lab.run()
  expect([
    job.finished,
    lab.why(job).code,
    lab.scheduler.ledger.partition('fast').root.used.cpuMilli,
  ]).toEqual([2, 'noNodeMatches', 0])
})

test('in a large lab the one node with room is found, wherever it stands', () => {
  for (const roomy of [0, 137, 299]) {
    // The others have either the CPUs or the memory, so no branch of the search can be ruled out.
    const sizeOf = (index) => ({
      cpus: index % 2 || index === roomy ? 8 : 1,
      memoryMiB: index % 2 && index !== roomy ? 2048 : 65_536,
    })
    const lab = new VirtualLab(
      oneQueue(),
      Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`n${index}`, sizeOf(index)])),
    )
    expect(lab.start({ cpus: 8, memoryMiB: 8192 }).nodes).toEqual([`n${roomy}`])
  }
})
