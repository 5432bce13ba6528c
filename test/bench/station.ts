import { execFileSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { cpSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { computerBeside, ELECTRON, serveRuntime } from '../lab/station'
import { goTo, launchApp } from '../lab/window'
import { clickToPaint } from './in-page'
import { medianOf, millisecondsOf, report } from './measure'
import { sshPeer } from './ssh-peer'

const [NODES, HISTORY, FILES_MB, DELAY_MS] = [10, 100_000, 100, 50]
const LINK = `${DELAY_MS} ms link`

/** Electron stands for the official build, and is larger. */
function wholeRuntime(lab) {
  const folder = join(lab.folder, 'node-whole')
  cpSync(ELECTRON, join(folder, 'lib'), {
    recursive: true,
    filter: (path) => !/locales|resources|\.pak$|\.html$/.test(path),
  })
  mkdirSync(join(folder, 'bin'))
  writeFileSync(
    join(folder, 'bin', 'node'),
    '#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec "${0%/*}/../lib/electron" "$@"\n',
    { mode: 0o755 },
  )
  execFileSync('tar', ['-I', 'gzip -1', '-cf', 'node-whole.tar.gz', 'node-whole'], { cwd: lab.folder })
  return `${folder}.tar.gz`
}

async function timeScreens(page) {
  const opening = (screen, selector) =>
    medianOf(7, async () => {
      await goTo(page, 'Submit a job')
      return clickToPaint(page.getByRole('navigation').getByRole('link', { name: screen }), selector)
    })
  const times = {
    'open Jobs': await opening('Jobs', 'tbody tr'),
    'open Nodes': await opening('Nodes', 'tbody tr'),
  }
  times['open a job, to its log'] = await medianOf(7, async () => {
    await goTo(page, 'Jobs')
    return clickToPaint(page.locator('tbody a').first(), '[role=log] > div')
  })
  times['Submit to the first line of output'] = await medianOf(7, async () => {
    await goTo(page, 'Submit a job')
    await page.getByLabel('Command', { exact: true }).fill('echo hello')
    return clickToPaint(page.getByRole('button', { name: 'Submit' }), '[role=log] > div')
  })
  return times
}

async function timeWindow(lab) {
  let desktop
  const launch = await millisecondsOf(async () => {
    desktop = await launchApp(lab)
    await desktop.page.getByRole('heading', { name: 'Free now' }).waitFor()
  })
  const times = { 'launch to Overview': launch, ...(await timeScreens(desktop.page)) }
  await desktop.app.close()
  await desktop.exited
  return times
}

/** The admin's computer and a member's reach the controller's machine over a slow link. Its own node takes no jobs. */
export async function station(lab) {
  const runtime = wholeRuntime(lab)
  await serveRuntime(lab, runtime)
  await lab.serve()
  await lab.call('settings.update', { adminName: 'admin' })
  for (let done = 0; done < HISTORY; done += 5000)
    await lab.call('jobs.cancel', {
      ids: await Promise.all(Array.from({ length: 5000 }, () => lab.submit('true'))),
    })
  const ada = computerBeside(lab)
  const machine = { accounts: { ada: ada.publicKey } }
  const hub = await lab.node('hub', {
    delayMs: DELAY_MS,
    machine: { cron: true, sshd: ['Subsystem sftp internal-sftp'] },
  })
  await lab.call('nodes.drain', { name: 'hub' })
  const names = Array.from({ length: NODES - 1 }, (_, at) => `n${at}`)
  await Promise.all(names.map((name) => lab.node(name, { machine })))
  const folder = lab.files('project', { data: randomBytes(FILES_MB * 1e6) })
  await lab.ended(await lab.submitted('--upload', folder, '--', 'echo', 'hello'))
  await lab.call('members.add', { name: 'ada', keys: ada.publicKey })
  await lab.killController()
  const near = await timeWindow(lab)

  await lab.serve()
  const peer = sshPeer(lab)
  const far = { ...hub, port: Number(hub.cable.target.split(':')[1]) }
  peer.trust(far)
  const copying = await millisecondsOf(() =>
    peer.copy(far, runtime, join(lab.data, 'labyard.sqlite'), join(folder, 'data'), ':'),
  )
  const moving = await millisecondsOf(async () => {
    await lab.call('computer.move', { node: 'hub' })
    await lab.ended(await lab.submit('echo hello'))
  })
  report(`Move, until a job has run: ${NODES} nodes, ${LINK}`, moving, ' ms', {
    aim: 30_000,
    peer: ['scp of its files', copying],
  })
  await lab.killController()

  for (const [measure, time] of Object.entries(await timeWindow(lab)))
    report(`Window, ${LINK}: ${measure}`, time, ' ms', { peer: ['controller on the laptop', near[measure]] })

  await ada.json('join', hub.cable.target, '--fingerprint', hub.fingerprint)
  report(
    `A member enrols on ${names.length} nodes`,
    await millisecondsOf(() => ada.json('enrol', 'ada', '--yes', '--node', names.join())),
    ' ms',
  )
  const login = ['ssh true', await medianOf(5, () => millisecondsOf(() => peer.logIn(far)))]
  const submitting = (how, work) =>
    medianOf(5, () => millisecondsOf(work)).then((time) =>
      report(`A member submits, ${LINK}: ${how}`, time, ' ms', { peer: login }),
    )
  await submitting('the command alone', () => ada.submitted('--', 'true'))
  await ada.serve()
  await submitting('the command beside the app', () => ada.submitted('--', 'true'))
  await submitting('API', () => ada.submit('true'))
  const uploading = await millisecondsOf(() => ada.submitted('--upload', folder, '--', 'true'))
  const scp = await millisecondsOf(() => peer.copy(far, join(folder, 'data'), ':'))
  report(`A member uploads ${FILES_MB} MB, ${LINK}`, uploading, ' ms', { peer: ['scp', scp] })
  ada.trust(far)
  await submitting('plain ssh', () => ada.sh(`ssh -p ${far.port} lab@127.0.0.1 submit -- true`))

  await lab.serve()
  report(
    `Taking the controller back, ${LINK}`,
    await millisecondsOf(() => lab.call('computer.takeBack')),
    ' ms',
  )
}
