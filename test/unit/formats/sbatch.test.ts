import { expect, test } from 'vitest'
import { readScript } from '../../../src-main/formats/jobs/sbatch'
import { refusalFrom } from './job-support'

const read = (options) => readScript(`#!/bin/bash\n#SBATCH ${options}\npython train.py\n`)

test('a script without directives gives nothing', () => {
  expect(readScript('echo hello\n##SBATCH -c 4\nsbatch other.sh')).toEqual({ job: {}, notices: [] })
})

test('a script saved on Windows is understood', () => {
  const { job } = readScript('\uFEFF#SBATCH -J train\r\n\r\n# note\r\n#SBATCH --mem=2G\r\nrun\r\n')
  expect(job).toEqual({ name: 'train', memoryMiB: 2048 })
})

test.each([
  ['-c4 --mem 4000 -p gpu # -t 5', { cpuMilli: 4000, memoryMiB: 4000, queue: 'gpu' }],
  ['--job-name="a #1 b"', { name: 'a #1 b' }],
  [String.raw`-J it\'s\ $USER`, { name: "it's $USER" }],
  ['--part=gpu –-MEM=1gb', { queue: 'gpu', memoryMiB: 1024 }],
  ['--mem-per-cpu=2G -n 2 -c 3 -N 1-4', { cpuMilli: 6000, memoryMiB: 12_288 }],
  ['--ntasks-per-node=4', { cpuMilli: 4000 }],
  ['--gres=gpu', { gpus: 1 }],
  ['--gres=gpu:2080ti', { gpus: 1, gpuModel: '2080ti' }],
  ['--gres=gpu:4090:2', { gpus: 2, gpuModel: '4090' }],
  [
    '--gres=gpu:a100:2 --cpus-per-gpu=3 --mem-per-gpu=1G',
    { gpus: 2, gpuModel: 'a100', cpuMilli: 6000, memoryMiB: 2048 },
  ],
  ['--gpus-per-task=2 -n2 -G 4', { gpus: 4, cpuMilli: 2000 }],
  ['--gpus-per-node=2 --ntasks-per-gpu=2 -c 2', { gpus: 2, cpuMilli: 8000 }],
  ['-a 0-15:4%2', { sweep: { ranges: [{ first: 0, last: 15, step: 4 }] }, atOnce: 2 }],
  ['-D /data -H --requeue -w n1', { workdir: '/data', held: true, restartable: true, node: 'n1' }],
  ['-x a,n[08-10,3]', { exclude: ['a', 'n08', 'n09', 'n10', 'n3'] }],
])('%s', (options, job) => {
  expect(read(options)).toEqual({ job, notices: [] })
})

test.each([
  ['90', 90],
  ['1:30', 2],
  ['1:30:00', 90],
  ['1-2', 1560],
  ['1-2:03', 1563],
  ['1-02:03:00', 1563],
  ['0', undefined],
  ['UNLIMITED', undefined],
])('the time %s is %s minutes', (time, minutes) => {
  expect(read(`-t ${time}`).job.timeLimitSeconds).toBe(minutes && minutes * 60)
})

test('whatever has no effect is listed with its line and the reason', () => {
  const { job, notices } = readScript(
    [
      '#SBATCH -o out.log -c 2 --exclusive',
      '#SBATCH -c 4 --gres=tmp:1G',
      ' #SBATCH --hold',
      '#SBATCH -p a,b --mem-per-gpu=1G',
      'set -e',
      '#SBATCH -t 5',
    ].join('\n'),
  )
  expect(job).toEqual({ cpuMilli: 4000, queue: 'a' })
  expect(notices[0].params.lines.map(({ line, text, why }) => `${line} ${text} ${why}`)).toEqual([
    '1 -o out.log unknown',
    '1 --exclusive unknown',
    '1 -c 2 replaced',
    '2 --gres=tmp:1G unknown',
    '3 #SBATCH --hold misspelt',
    '4 --mem-per-gpu=1G noGpus',
    '4 -p a,b oneQueue',
    '6 -t 5 late',
  ])
})

test.each([
  ['-N 2', 'several nodes'],
  ['-w n[1-2]', 'several nodes'],
  ['-n 8 --ntasks-per-node=4', 'several nodes'],
  ['hetjob', 'several nodes'],
  ['--mem=0', 'needs an amount'],
  ['--mem=4 G', '"--mem=4 G" cannot be used'],
  ['--mem=1G --mem-per-cpu=1G', 'together with --mem'],
  ['--gres=gpu:1 --gpus=2', 'a request for 1 GPU'],
  ['--gres=gpu:a100:1,gpu:t4:1', 'one model'],
  ['-c $N', '"$N" cannot be used'],
  ['-t 2h', '90 (minutes)'],
  ['-t 999-0', 'Use a value from'],
  ['--time', 'needs a value'],
  ['-J "open', 'both quotes'],
  ['-a 0-100000', '100,001 tasks'],
  ['-x n[1-999999999]', 'up to 1000 nodes'],
])('%s is refused with its line', (options, words) => {
  const refusal = refusalFrom(() => read(options))
  expect(refusal).toMatch(/^Line 2, /)
  expect(refusal).toContain(words)
})
