import { once } from 'node:events'
import { readdirSync, symlinkSync } from 'node:fs'
import { dirname } from 'node:path'
import { describe, expect } from 'vitest'
import { lastLines } from '../../src-main/contract/last-lines'
import { LOG_END } from '../../src-main/contract/log-pages'
import { searchLog } from '../../src-main/contract/search-log'
import { gate } from '../lab/lab'
import { test } from './fixtures'

async function offsetsOf(lab, input) {
  const offsets = []
  for await (const slice of searchLog(lab, input)) offsets.push(...slice.offsets)
  return offsets
}

describe.for([
  ['GNU', []],
  ['BusyBox', ['awk', 'dd', 'grep', 'head', 'stat', 'tail', 'tr']],
])('with the tools of %s', ([, applets]) => {
  async function nodeOf(lab) {
    const machine = await lab.node('one', { machine: applets.length > 0 ? { sh: '/bin/busybox' } : {} })
    for (const applet of applets) symlinkSync('/bin/busybox', machine.path(`bin/${applet}`))
    return machine
  }

  test('a search is literal, ignores case, and finds a match across two slices', async ({ lab }) => {
    const machine = await nodeOf(lab)
    const text = `-e 错误 $(x) .*\\n'Z`
    const lines = [`\0\0 \x1b[31m${text}\x1b[0m and ${text.toLowerCase()}`, `-e 错误 $(x) abc\\n'Z`]
    const head = Buffer.from(`${lines.join('\n')}\n`)
    const filler = Buffer.alloc(1024 ** 2 - head.length - 5, 'filler\n')
    const log = Buffer.concat([head, filler, Buffer.from(`\r${text} 1%\rdone\n`)])
    machine.write('output', log)
    const { id } = await lab.ended(await lab.submit('cat ~/output'))

    const offsets = [log.indexOf(text), log.indexOf(text.toLowerCase()), log.lastIndexOf(text)]
    expect(await offsetsOf(lab, { id, text })).toEqual(offsets)
    expect(await offsetsOf(lab, { id, text, backwards: true, offset: LOG_END })).toEqual(offsets.toReversed())
    expect(await lab.cli('logs', id, '--grep', text)).toMatchObject({
      code: 0,
      stdout: ` ${text} and ${text.toLowerCase()}\n${text} 1%\n`,
    })
    expect(await lab.cli('logs', id, '--grep', 'absent')).toMatchObject({ code: 1, stdout: '', stderr: '' })
  })

  test('a log that lost its middle is searched and read backwards across its files', async ({ lab }) => {
    const machine = await nodeOf(lab)
    await lab.json('queue', 'set', 'default', '--log-size', '1M')
    const { id, tasks } = await lab.ended(await lab.submit(`seq 400000 | sed 's/.*/<&>/'`))
    const whole = (await lab.cli('logs', id)).stdout
    expect(whole).toContain('left out')
    const lines = whole.trimEnd().split('\n')
    const tail = async (count) => (await lab.cli('logs', id, '--tail', count)).stdout
    expect(await tail(0)).toBe('')
    // The newest file is empty where the output ended just as the last one was full.
    const { size } = await lab.call('jobs.log', { id, offset: -1 })
    machine.write(`${dirname(tasks[0].folder)}/log.${size}`, '')
    expect(await tail(2)).toBe('<399999>\n<400000>\n')
    expect((await tail(1_000_000)) === whole).toBe(true)
    expect((await lastLines(lab, { id }, lines.length)).filter(Boolean)).toEqual(lines.filter(Boolean))
    const { stdout } = await lab.cli('logs', id, '--grep', '7')
    expect(stdout.trimEnd().split('\n')).toEqual(lines.filter((line) => /^[^[]*7/.test(line)))

    const names = readdirSync(dirname(machine.path(tasks[0].folder))).filter((name) =>
      name.startsWith('log.'),
    )
    const border = Math.max(...names.map((name) => Number(name.slice(4))))
    const original = Array.from({ length: 400_000 }, (_, index) => `<${index + 1}>\n`).join('')
    expect(size).toBe(original.length)
    const start = original.lastIndexOf('<', border - 1)
    const text = original.slice(start, original.indexOf('>', start) + 1)
    expect(await offsetsOf(lab, { id, text })).toEqual([start])
    expect(await offsetsOf(lab, { id, text, backwards: true, offset: LOG_END })).toEqual([start])
  })
})

test('--tail goes on following', async ({ lab }) => {
  const machine = await lab.node('one')
  const id = await lab.submit(`seq 5; ${gate('go')}; echo 完成`)
  await expect.poll(() => lab.log(id)).toContain('5\n')
  const follower = lab.spawn('logs', id, '--task', '0', '--tail', '2', '-f')
  let printed = ''
  follower.stdout.setEncoding('utf8').on('data', (text) => (printed += text))
  await expect.poll(() => printed).toBe('4\n5\n')
  machine.write('go', '')
  expect(await once(follower, 'close')).toEqual([0, null])
  expect(printed).toBe('4\n5\n完成\n')
})

test('a search that cannot be made is wrong usage', async ({ lab }) => {
  for (const options of [
    ['--grep', ''],
    ['--grep', 'a\nb'],
    ['--grep', 'a', '-f'],
    ['--tail', 'x'],
  ])
    expect((await lab.cli('logs', '1', ...options)).code).toBe(2)
})
