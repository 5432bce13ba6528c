import { execFileSync, spawn } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'

export const add = (lab, machine, input = {}) =>
  lab.call('nodes.add', {
    target: machine.target,
    fingerprint: machine.fingerprint,
    dedicated: true,
    ...input,
  })

/** Answers questions in turn, and returns all that was asked and shown. An answer may be `{ answer, share }`. */
export function answering(lab, ...answers) {
  const seen = []
  const questions = []
  const { client } = lab
  const stop = client.onEvent((event) => {
    if (event.type === 'step') seen.push(event.step)
    if (event.type !== 'question') return
    seen.push(event.question.kind)
    questions.push(event.question)
    const next = answers.shift() ?? null
    void client.call('nodes.answer', { ticket: event.ticket, ...(next?.answer ? next : { answer: next }) })
  })
  return Object.assign(seen, { stop, questions })
}

export async function restart(lab) {
  await lab.killController()
  await lab.serve()
}

export async function expectJobsRun(lab, options) {
  expect((await lab.ended(await lab.submit('true', options))).state).toBe('succeeded')
}

export async function expectJobsRunAfterRestart(lab) {
  await restart(lab)
  await expectJobsRun(lab)
}

/** Each node's problem, or else its state. */
export const conditions = async (lab) =>
  (await lab.call('nodes.list')).map(({ problem, state }) => problem?.code ?? state)

export const ACCEPTED = /^Accepted \S+ for/
export const timesIn = (machine, pattern) =>
  machine.log.split('\n').filter((line) => pattern.test(line)).length
export const loginsIn = (log) => log.match(/(Accepted|Failed|Postponed) \w+|authenticating user/g) ?? []

/** Sends a signal to the processes of a machine that serve its SSH connections. */
export function signalSessions(machine, signal = 'SIGKILL') {
  for (const { pid } of machine.running(/^sshd(-session)?: lab(@notty)?$/)) process.kill(pid, signal)
}

export function expectStoredNowhere(lab, secret) {
  const files = readdirSync(lab.data, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  )
  expect(files.map(({ name }) => name)).toContain('labyard.sqlite')
  for (const { parentPath, name } of files)
    expect(readFileSync(join(parentPath, name)).includes(secret), name).toBe(false)
  expect(lab.serverLog ?? '').not.toContain(secret)
}

/** Gives the controller an SSH agent that holds `keys`. */
export async function startAgent(lab, ...keys) {
  lab.env.SSH_AUTH_SOCK = join(lab.folder, 'agent')
  const agent = spawn('ssh-agent', ['-D', '-a', lab.env.SSH_AUTH_SOCK], { stdio: 'ignore' })
  lab.cleanups.push(() => agent.kill())
  await expect.poll(() => existsSync(lab.env.SSH_AUTH_SOCK)).toBe(true)
  execFileSync('ssh-add', ['-q', ...keys], { env: lab.env })
  await restart(lab)
}
