import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'vite'
import { PROJECT } from '../lab/lab'
import { goTo, launchApp } from '../lab/window'
import { chooseToPaint, clickToPaint, typeToPaint } from './in-page'
import { makeLargeLab } from './large-lab'
import { median, medianOf, millisecondsOf, report } from './measure'

const SIZE = { nodes: 200, history: 100_000, unfinished: 1000 }
const [LAUNCHES, ROUNDS] = [3, 3]
const PAGE = 50

/** It lies beside out/main, and so finds the same page and preload script. */
async function buildApp() {
  const output = { format: 'cjs', entryFileNames: 'index.cjs', chunkFileNames: '[name].cjs' }
  const external = ['electron', 'better-sqlite3', 'ssh2']
  await build({
    ...{ configFile: false, logLevel: 'error', ssr: { noExternal: true } },
    build: {
      ssr: 'test/bench/window-app.ts',
      outDir: 'out/bench-app',
      rolldownOptions: { external, output },
    },
  })
  return join(PROJECT, 'out', 'bench-app', 'index.cjs')
}

/** Each goes to its starting point, and then gives the time from its action to the frame that shows the result. */
function actionsIn(page, lab) {
  const link = (name) => page.getByRole('navigation').getByRole('link', { name })
  const press = (name) => page.getByRole('button', { name, exact: true })
  const field = (name) => page.getByLabel(name, { exact: true })
  const afresh = async (screen, selector) => {
    await goTo(page, screen === 'Members' ? 'Usage' : 'Members')
    await page.getByRole('heading', { name: screen === 'Members' ? 'Usage' : 'Members', level: 1 }).waitFor()
    return clickToPaint(link(screen), selector)
  }
  const SCREENS = {
    Overview: 'article',
    Jobs: 'tbody a[href^="#/jobs/"]',
    Queues: '.queue-row[aria-label]',
    Nodes: 'tbody a[href^="#/nodes/"]',
    Members: 'tbody a[href="#"]',
    Usage: '.panel table:not(:has(a)) tbody tr',
    Settings: 'input[name=keepAwake]',
    'Submit a job': 'textarea',
  }
  const on = (screen, action) => async () => (await afresh(screen, SCREENS[screen]), action())
  const jobsBy = (filter, action) =>
    on('Jobs', async () => {
      const last = (await lab.call('jobs.list', { ...filter, limit: PAGE })).at(-1)
      return action(last ? `tbody tr:last-child a[href="#/jobs/${last.id}"]` : '.empty')
    })
  const inState = (name) =>
    jobsBy({ states: [name.toLowerCase()] }, (shown) => clickToPaint(press(name), shown))
  const choosing = (name, value) =>
    jobsBy({ [name.toLowerCase()]: value }, (shown) => chooseToPaint(field(name), value, shown))
  const searching = (text) =>
    jobsBy({ text }, (shown) => typeToPaint(page.getByRole('searchbox'), text, shown))
  const each = (names, title, action) => Object.fromEntries(names.map((name) => [title(name), action(name)]))

  return {
    screen: {
      ...each(Object.keys(SCREENS), String, (screen) => () => afresh(screen, SCREENS[screen])),
      'a job': on('Jobs', () => clickToPaint(page.locator(SCREENS.Jobs).first(), '.facts')),
      'a node': on('Nodes', () => clickToPaint(page.locator(SCREENS.Nodes).first(), '.facts')),
    },
    'filter or sort': {
      ...each(
        ['Waiting', 'Running', 'Paused', 'Succeeded', 'Failed', 'Cancelled'],
        (name) => `${name} jobs`,
        inState,
      ),
      'jobs of a member': choosing('Member', 'otter'),
      'jobs of a member who has one': choosing('Member', 'visitor'),
      'jobs of a queue': choosing('Queue', 'root.biology'),
      'jobs of a node': choosing('Node', 'node-7'),
      'jobs of a node that has none': choosing('Node', `node-${SIZE.nodes - 1}`),
      'a common word': searching('align'),
      'a word in no job': searching('nowhere'),
      'uncollected outputs': jobsBy({ files: 'uncollected' }, (shown) =>
        clickToPaint(page.getByRole('search').getByRole('checkbox'), shown),
      ),
      ...each(
        ['State', 'Memory', 'Load'],
        (name) => `nodes by ${name.toLowerCase()}`,
        (name) => on('Nodes', () => clickToPaint(press(name), 'th[aria-sort]')),
      ),
    },
  }
}

export async function window(lab) {
  const tasks = await makeLargeLab(lab.data, SIZE)
  lab.env.BENCH_TASKS = join(lab.folder, 'tasks.json')
  writeFileSync(lab.env.BENCH_TASKS, JSON.stringify(tasks))
  const program = await buildApp()

  let desktop
  const takeStall = () => desktop.app.evaluate(() => globalThis.takeStall())
  const [launches, launchStalls] = [[], []]
  for (let launch = 0; launch <= LAUNCHES; launch++) {
    if (desktop) await (desktop.app.process().kill(), desktop.exited)
    launches.push(
      await millisecondsOf(async () => {
        desktop = await launchApp(lab, { program, isAway: true })
        await desktop.page.waitForFunction(
          (ready) => document.querySelector('article') && document.body.textContent.includes(ready),
          `${SIZE.nodes - 1} of ${SIZE.nodes} nodes ready`,
        )
      }),
    )
    launchStalls.push(await takeStall())
  }
  const title = `Window, 200 nodes, ${tasks.length} tasks, 100,000 jobs of history`
  report(`${title}: launch to Overview`, median(launches.slice(1)), ' ms', { aim: 1500 })
  report('Window: longest stall of the main process during launch', median(launchStalls.slice(1)), ' ms', {
    aim: 50,
  })

  await lab.connect()
  const { page } = desktop
  for (const [kind, actions] of Object.entries(actionsIn(page, lab))) {
    const times = []
    for (const [name, action] of Object.entries(actions)) times.push([name, await medianOf(ROUNDS, action)])
    times.sort((a, b) => b[1] - a[1])
    if (process.env.EACH) for (const [name, time] of times) report(`Window: ${name}`, time, ' ms')
    report(`Window: slowest ${kind} of ${times.length} (${times[0][0]})`, times[0][1], ' ms', { aim: 100 })
    report(`Window: median ${kind}`, median(times.map(([, time]) => time)), ' ms', { aim: 100 })
  }
  for (const [screen, last] of [
    ['Overview', 'article'],
    ['Nodes', 'tbody tr'],
  ]) {
    await goTo(page, screen)
    // Both lists grow as they are scrolled, and must reach their ends.
    await page.waitForFunction(
      ([last, nodes]) => {
        document.querySelector('main').scrollBy(0, 1000)
        return document.querySelectorAll(last).length === nodes
      },
      [last, SIZE.nodes],
    )
  }
  report('Window: longest stall of the main process in use', await takeStall(), ' ms', { aim: 50 })

  const submit = await medianOf(ROUNDS, async () => {
    await goTo(page, 'Submit a job')
    await page.getByLabel('Command', { exact: true }).fill('echo hello')
    return clickToPaint(page.getByRole('button', { name: 'Submit' }), '[role=log] > div')
  })
  report('Window: Submit to the first line of output, on a pretend node', submit, ' ms')
  if (desktop.errors.length > 0) throw new Error(desktop.errors.join('\n'))
}
