import { expect, test } from 'vitest'
import { outsideUseIn } from '../../src-main/model/reading'
import { NodeClock } from '../../src-main/nodes/agent/node-clock'
import { Reader } from '../../src-main/nodes/agent/reader'
import { usageOf } from '../lab/clocked-lab'
import { ABILITIES_REPLY, procReply } from '../lab/node-replies'

const processLine = (pid, name) =>
  `${pid} (${name}) R 1 1 1 0 -1 0 0 0 0 0 0 0 0 0 20 0 1 0 5 0 ${256 * 1024}`
const CENSUS = [
  ...['uptime 1000', processLine(50, 'train'), processLine(60, 'firefox')],
  ...['account /proc/50 ada', 'account /proc/60 bo'],
]

/** Over a node that gives these replies in turn. Of its 2 busy cores and 6 GiB in use, a task has 1 and 110 MiB. */
function readerOf(...replies) {
  const text = async (name) => (name === 'read' ? replies.shift() : ABILITIES_REPLY)
  const run = async (name) => (name === 'census' ? CENSUS : [])
  return new Reader({ text }, { run }, new NodeClock('boot'), [])
}

const accountWith = (usage) => ({
  tasks: { 222: usageOf(usage) },
  tasksCpuMilli: usage.cpuMilli,
  pids: { 222: ['50'] },
})

test('a member’s task is neither outside use nor an outside holder', async () => {
  const reader = readerOf(...[1, 4, 7].map(procReply))
  const accounts = [accountWith({ cpuMilli: 600, memoryMiB: 1024 })]
  await reader.read(0, accounts)
  const reading = await reader.read(0, accounts)
  expect(Object.keys(reading.tasks)).toEqual(['111', '222'])
  expect(outsideUseIn(reading, 8192)).toEqual({
    cpuMilli: 400,
    memoryMiB: 6144 - 1024 - reading.tasks[111].memoryMiB,
  })
  expect(reading.holders.map(({ account }) => account)).toEqual(['bo'])
})

test('an account cannot claim more than the node uses, nor speak for a task of the node’s own', async () => {
  const liar = accountWith({ cpuMilli: 900_000, memoryMiB: 1e9 })
  const other = { tasks: { 111: usageOf({ cpuMilli: 0 }) }, tasksCpuMilli: 0, pids: {} }
  const { tasks, tasksCpuMilli } = await readerOf(procReply(1), procReply(4)).read(0, [liar, other])
  expect([tasksCpuMilli, tasks[111].cpuMilli]).toEqual([2000, 1000])
  expect(tasks[222]).toMatchObject({ cpuMilli: 1000, memoryMiB: 6144 - tasks[111].memoryMiB })
})

test('a task that follows an idle hour is not averaged over that hour', async () => {
  const idle = procReply(0).replace(/marked[^]*/, '')
  const reader = readerOf(idle, procReply(3).replace('1003.00', '4600.00'))
  expect((await reader.readAccount(3)).tasks).toEqual({})
  expect(await reader.readAccount(3)).toMatchObject({ tasksCpuMilli: 1000, pids: { 111: ['7', '8'] } })
})
