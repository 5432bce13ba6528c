import { execFileSync } from 'node:child_process'
import { chmodSync } from 'node:fs'
import { expect } from 'vitest'
import { indexes } from '../lab/lab'
import { refusal, test } from './fixtures'

function addEnvironment(machine, prefix) {
  machine.write(`${prefix}/conda-meta/history`, '')
  machine.write(`${prefix}/bin/tool`, `#!/bin/sh\necho "${prefix} $*"`)
  machine.write(`${prefix}/etc/conda/activate.d/extra.sh`, 'export EXTRA=activated')
  chmodSync(machine.path(`${prefix}/bin/tool`), 0o755)
}

/** As the installer leaves it: conda's lines come after the one that ends a login without a terminal. */
function addConda(machine, base) {
  addEnvironment(machine, base)
  machine.write(
    `${base}/etc/profile.d/conda.sh`,
    'conda() { [ "$1" = activate ] && export PATH="$2/bin:$PATH" EXTRA=by-conda; }',
  )
  machine.write(
    '.bashrc',
    `case $- in *i*) ;; *) return ;; esac\n. "/home/lab/${base}/etc/profile.d/conda.sh"\n`,
  )
}

test('conda environments are found and activated, and a job goes only where its own is', async ({ lab }) => {
  const [one, two] = await Promise.all([lab.node('one'), lab.node('two'), lab.node('three')])
  addConda(one, 'tools/my conda')
  addEnvironment(one, 'tools/my conda/envs/torch')
  addEnvironment(two, 'micromamba/envs/torch')
  addEnvironment(two, 'elsewhere/jax')
  addEnvironment(two, 'unlisted')
  two.write('.conda/environments.txt', '/home/lab/elsewhere/jax\n/home/lab/removed\n')
  expect(await lab.json('environments')).toEqual([
    { name: 'base', nodes: ['one'] },
    { name: 'jax', nodes: ['two'] },
    { name: 'torch', nodes: ['one', 'two'] },
  ])

  const job = await lab.ended(
    await lab.submit('tool $EXTRA; sleep 0.2', {
      environment: { kind: 'conda', name: 'torch' },
      sweep: indexes(12),
    }),
  )

  const logs = await Promise.all(job.tasks.map(({ name }) => lab.log(job.id, name)))
  expect(new Set(logs)).toEqual(
    new Set(['tools/my conda/envs/torch by-conda\n', 'micromamba/envs/torch activated\n']),
  )
  const byFolder = await lab.submitted('--conda', '~/unlisted', '--', 'tool', 'a  b')
  await lab.ended(byFolder)
  expect(await lab.log(byFolder)).toBe('unlisted a  b\n')
  const missing = await lab.cli('submit', '--conda', 'troch', '--', 'true')
  expect([missing.code, missing.stderr]).toEqual([
    1,
    expect.stringMatching(/has the conda environment troch\. They have: base, jax, torch/),
  ])
  await expect(
    lab.submit('true', { environment: { kind: 'conda', name: 'jax' }, node: 'one' }),
  ).rejects.toMatchObject(refusal('noNodeHasIt', 'environment'))
})

test('a venv is activated before the set-up lines, which share the command’s shell', async ({ lab }) => {
  const [, two] = await Promise.all([lab.node('one'), lab.node('two')])
  two.write('envs/v/bin/activate', 'export VIRTUAL_ENV=$HOME/envs/v')
  two.write('tolerant.sh', 'false\nSOURCED=yes$*')
  const setup = [
    'greet() { echo "$1 ${VIRTUAL_ENV##*/} $SOURCED $LABYARD_NODE"; }\r\n. ~/tolerant.sh\r',
    '[ -e nothing ] && echo never',
  ]

  const id = await lab.submitted(
    '--venv',
    'envs/v',
    ...setup.flatMap((line) => ['--setup', line]),
    '--env',
    'WHO=$(x)',
    '--shell',
    'false\r\ngreet "$WHO"\r\n',
  )

  expect([(await lab.ended(id)).state, await lab.log(id)]).toEqual(['succeeded', '$(x) v yes two\n'])
})

test('set-up lines neither see nor change the command’s words', async ({ lab }) => {
  await lab.node('one')
  const { id } = await lab.ended(
    await lab.submit('', {
      command: { argv: ['printf', '<%s>', 'a  "b', '', '$x'] },
      setup: 'echo $#; set -- c',
    }),
  )
  expect(await lab.log(id)).toBe('0\n<a  "b><><$x>')
})

test.for([['bash'], ['a program']])(
  'a set-up line that fails ends the task before %s runs',
  async ([kind], { lab }) => {
    await lab.node('one')
    const command = kind === 'bash' ? { shell: 'echo ran' } : { argv: ['echo', 'ran'] }
    const job = await lab.ended(await lab.submit('', { command, setup: 'module load cuda\necho next' }))
    expect([job.tasks[0].exitCode, await lab.log(job.id)]).toEqual([
      127,
      expect.stringMatching(/not found\nlabyard: a set-up line failed: module load cuda\n$/),
    ])
  },
)

test('a Slurm script from Windows runs with its own interpreter, sizes and indexes', async ({ lab }) => {
  await lab.node('one')
  await lab.json('queue', 'add', 'short', '--guarantee', '50%')
  const lines = [
    '#!/usr/bin/env perl',
    '#SBATCH -J tune -p short --array=2-6:2%1',
    '#SBATCH -c 2 --mem=100 --time=5',
    '#SBATCH --mail-type=END',
    'print "$ENV{SLURM_ARRAY_TASK_ID} $ENV{SLURM_CPUS_PER_TASK} @ARGV";',
  ]
  lab.files('.', { 'job.sbatch': `\uFEFF${lines.join('\r\n')}\r\n` })

  const { stdout, stderr } = await lab.cli('submit', '--time', '1h', '--script', 'job.sbatch', 'a', '--b')

  expect(stderr).toContain('--mail-type')
  expect(await lab.ended(Number(stdout))).toMatchObject({
    ...{ name: 'tune', queue: 'root.short', state: 'succeeded', request: { cpuMilli: 2000, memoryMiB: 100 } },
    spec: { timeLimitSeconds: 3600, atOnce: 1 },
    tasks: [{ index: 2 }, { index: 4 }, { index: 6 }],
  })
  expect(await lab.log(1, 4)).toBe('4 2 a --b')
  expect(execFileSync('grep', ['-c', '\r', `${lab.home}/job.sbatch`]).toString()).toBe('5\n')
})

test('srun runs a program once, and refuses to stand for several', async ({ lab }) => {
  await lab.node('one')
  const logOf = async (...lines) =>
    lab.log((await lab.ended(await lab.submitted('--shell', lines.join('\n')))).id)
  const port = 'echo $((SLURM_JOB_ID % 1000 + 29000)) $SLURM_ARRAY_TASK_MAX'
  expect(await logOf('#SBATCH -a 3-5 --ntasks-per-node=1', `srun -u -n 1 ${port}`)).toBe('29000 5\n')
  expect(await logOf('#SBATCH -n 2', 'srun echo ran')).toMatch(/^srun: .*not for each of several/)
  expect(await logOf('#SBATCH -c 2', 'srun -n 2 echo ran')).toMatch(/^srun: .*cannot do what "-n" asks/)

  lab.files('study', { 'job.sh': '#SBATCH -c 2' })
  expect((await lab.cli('submit', '--upload', 'study', '--', 'bash', 'job.sh')).stderr).toContain(
    'Submit it with --script',
  )
  expect((await lab.cli('submit', '--shell', 'conda activate torch; true')).stderr).toContain(
    'Give torch as the job',
  )
})
