import { expect, onTestFinished, test, vi } from 'vitest'
import { GpuWatch } from '../../src-main/nodes/agent/gpu-watch'

const answer = (usedMiB, processes) => [
  `GPU-a, 0, 24564, ${usedMiB}, ${usedMiB > 1 ? 97 : 0}, Default, [N/A], RTX`,
  'status 0',
  ...processes,
  'status 0',
]

test('a process that leaves between the totals and the list is not taken for hidden work', async () => {
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => vi.useRealTimers())
  const held = answer(9001, ['7, GPU-a, 9000, python'])
  const answers = [held, held, held, answer(9001, []), answer(1, [])]
  async function run() {
    vi.advanceTimersByTime(5000)
    return answers.shift()
  }
  const watch = new GpuWatch({ run }, [])
  await watch.settled([])
  watch.noteTasks([['task', ['7']]])
  await watch.settled([])
  watch.noteEnd('task')

  const { cards } = await watch.settled(['GPU-a'])
  expect([cards[0].usedMiB, answers]).toEqual([1, []])
})
