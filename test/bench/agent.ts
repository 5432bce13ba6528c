import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { RTX } from '../lab/gpus'
import { holdMemory } from '../lab/lab'
import { report } from './measure'

const [TASKS, PROCESSES] = [32, 1000]
/** As long as the longest interval of the agent, so that each of its chores is counted. */
const WINDOW_MS = 120_000

const procFile = (pid, name) => {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8')
  } catch {
    return ''
  }
}

/** CPU milliseconds of a process, and if asked of the children that it has waited for. */
export function cpuOf({ pid }, withChildren) {
  const fields = procFile(pid, 'stat').replace(/.*\) /, '').split(' ')
  return fields.slice(11, withChildren ? 15 : 13).reduce((sum, ticks) => sum + Number(ticks) * 10, 0)
}

export const pssOf = ({ pid }) => Number(/^Pss: +(\d+)/m.exec(procFile(pid, 'smaps_rollup'))?.[1] ?? 0) / 1024
const total = (processes, measure) => processes.reduce((sum, each) => sum + measure(each), 0)

/** The agent is everything of the account's but sshd and the workload: its shells, runners and their children. */
function partsOf(machine) {
  const all = machine
    .processes()
    .filter(({ pid }) => /^HOME=\/home\/lab$/m.test(procFile(pid, 'environ').replaceAll('\0', '\n')))
  return {
    agent: all.filter(({ command }) => !/^(perl|sleep 9999|sshd|top)/.test(command)),
    sshd: machine.running(/^sshd(-session)?: lab/),
    top: machine.running(/^top/),
  }
}

/** Percent of a core for each part. A process that ends meanwhile is counted in the parent that waits for it. */
async function watch(machine) {
  const cpuNow = () =>
    Object.entries(partsOf(machine)).flatMap(([part, processes]) =>
      processes.map((each) => ({ part, pid: each.pid, ms: cpuOf(each, part === 'agent') })),
    )
  const before = new Map(cpuNow().map(({ pid, ms }) => [pid, ms]))
  await sleep(WINDOW_MS)
  const percents = { agent: 0, sshd: 0, top: 0 }
  for (const { part, pid, ms } of cpuNow())
    percents[part] += (100 * (ms - (before.get(pid) ?? 0))) / WINDOW_MS
  return percents
}

export async function agent(lab) {
  await lab.serve()
  const size = { memoryMiB: 65_536 }
  const idle = await lab.node('idle', { machine: size })
  const cards = await lab.node('cards', { machine: { ...size, gpus: [RTX, RTX] } })
  const busy = await lab.node('busy', { machine: size, dedicated: false, cpuMilli: 64_000 })
  const ids = []
  for (let task = 0; task < TASKS; task++)
    ids.push(await lab.submit(holdMemory(256, 1), { node: 'busy', cpuMilli: 10, memoryMiB: 300 }))
  for (const id of ids) while ((await lab.log(id)) !== 'full\n') await sleep(100)
  const others = PROCESSES - busy.processes().length
  await once(lab.logIn(busy, `for n in $(seq ${others}); do sleep 9999 >/dev/null 2>&1 & done`), 'close')
  lab.logIn(busy, 'setsid -f top -b -d 3 >/dev/null 2>&1')
  // Past the first reading of each task's PSS, which is paid for in advance.
  await sleep(15_000)

  const { tasks } = await lab.nodeNamed('busy')
  if (tasks.some(({ usage }) => usage?.processes !== 2)) throw new Error('The agent does not see every task')

  const [atRest, withCards, loaded] = await Promise.all([idle, cards, busy].map(watch))
  report('Agent at rest, CPU', atRest.agent, '% of a core', {
    aim: 0.3,
    peer: ['its sshd session', atRest.sshd],
  })
  const { agent: processes, sshd } = partsOf(idle)
  report('Agent at rest, PSS', total(processes, pssOf), ' MiB', {
    aim: 1.9,
    peer: ['its sshd session', total(sshd, pssOf)],
  })
  report('Agent at rest, CPU, with a stand-in nvidia-smi', withCards.agent, '% of a core', { aim: 0.3 })
  report('Agent on a desk, 32 forked tasks among 1,000 processes', loaded.agent, '% of a core', {
    aim: 1,
    peer: ['top every 3 s', loaded.top],
  })
  report('Its sshd session', loaded.sshd, '% of a core')
}
