import { execFileSync } from 'node:child_process'
import { hash } from 'node:crypto'
import { once } from 'node:events'
import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { PROJECT, TestLab } from './lab'

export const ELECTRON = join(PROJECT, 'node_modules', 'electron', 'dist')
const RELEASE = 'node-v24.0.0-linux-x64'

/** A machine that can keep a controller. Its accounts may have no way into the checkout, so Electron is mounted. */
export const STATION_MACHINE = {
  cron: true,
  atBoot: `mkdir /run/electron && mount --bind '${ELECTRON}' /run/electron`,
}

/** Stands for Node.js on such a machine. */
export const NODE_SCRIPT = '#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec /run/electron/electron "$@"\n'

/** Puts a `node` on the account's PATH. */
export function giveNode(machine, script = NODE_SCRIPT) {
  machine.write('bin/node', script)
  chmodSync(machine.path('bin/node'), 0o755)
}

/** Laid out as the official archives are. Returns its path. */
export function runtimeArchive(lab, script = NODE_SCRIPT) {
  const folder = join(lab.folder, 'mirror')
  mkdirSync(join(folder, RELEASE, 'bin'), { recursive: true })
  writeFileSync(join(folder, RELEASE, 'bin', 'node'), script, { mode: 0o755 })
  execFileSync('tar', ['-czf', `${RELEASE}.tar.gz`, RELEASE], { cwd: folder })
  return join(folder, `${RELEASE}.tar.gz`)
}

/** Serves Node.js to this lab's computer from loopback. Call it before the app or `serve` starts. */
export async function serveRuntime(lab, file = runtimeArchive(lab)) {
  const archive = readFileSync(file)
  const mirror = { archive, requests: [] }
  const server = createServer(({ url }, response) => {
    mirror.requests.push(url)
    response.end(
      url.endsWith('/SHASUMS256.txt') ? `${hash('sha256', archive)}  ${RELEASE}.tar.gz\n` : mirror.archive,
    )
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  lab.cleanups.push(() => server.close())
  lab.env.LABYARD_NODE_MIRROR = `http://127.0.0.1:${server.address().port}`
  return mirror
}

/** Adds a node and moves the lab's controller to it. */
export async function moveToStation(lab, name = 'hub', { machine: options, ...offer } = {}) {
  const machine = await lab.node(name, { ...offer, machine: { ...STATION_MACHINE, ...options } })
  await lab.call('computer.move', { node: name, runtime: runtimeArchive(lab) })
  return machine
}

/** The folders of the stations on a machine, from its account's home. */
export const stationsOn = (machine) =>
  readdirSync(machine.path('.labyard'))
    .filter((name) => name.startsWith('controller-'))
    .map((name) => `.labyard/${name}`)

export const controllersOn = (machine) => machine.running(/station\.cjs serve$/)

/** Another person's computer, with a key and a data folder of its own. */
export function computerBeside(lab) {
  const computer = new TestLab()
  lab.cleanups.push(() => computer.close())
  return computer
}
