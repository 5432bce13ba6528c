import { setTimeout as sleep } from 'node:timers/promises'
import type { Card } from '../../model/gpu'
import { outsideUseIn, type AccountReading, type Reading } from '../../model/reading'
import type { AttemptEnd } from '../executor'
import { parseAbilities } from '../readings/abilities'
import { withTasksOf } from '../readings/accounts'
import { Census, type Use } from '../readings/census'
import { Meter } from '../readings/meter'
import { parseDiskLine, parseSample, type Sample } from '../readings/sample'
import type { AgentChannel } from './channel'
import { GpuWatch } from './gpu-watch'
import type { NodeClock } from './node-clock'
import { within, type Probes } from './probes'

/** Rates need two samples, so the first reading takes this long. */
const FIRST_INTERVAL_MS = 200
/** How long the first reading waits to hear of the cards. */
const FIRST_CARDS_MS = 4000
/** Milliseconds between the parts of a reading that cost the node too much to be taken each time. */
const EVERY = { disk: 11_000, abilities: 300_000 }
/** After this long without an answer from df, the free space is unknown. */
const DISK_STALE_MS = 40_000
/** Processes whose PSS is read at once. More would not fit on a command line. */
const MOST_WALKED = 20_000

const pidsIn = ({ tasks }: Sample): [string, string[]][] =>
  [...tasks].map(([attemptId, { residentKiB }]) => [attemptId, [...residentKiB.keys()]])

/** Takes one node's readings: /proc each time, and the costly parts in turn. */
export class Reader {
  readonly gpus: GpuWatch
  private readonly meter = new Meter()
  private readonly census = new Census()
  private readonly askedAt = new Map<string, number>()
  private found: ReturnType<typeof parseAbilities> | undefined
  private disk: { space: Reading['disk']; at: number } | undefined

  constructor(
    private readonly channel: AgentChannel,
    private readonly probes: Probes,
    private readonly clock: NodeClock,
    cards: Card[],
  ) {
    this.gpus = new GpuWatch(probes, cards)
  }

  noteEnd(end: AttemptEnd): void {
    this.meter.noteEnd(end)
    this.gpus.noteEnd(end.attemptId)
  }

  async read(gpusAfterMs: number, otherAccounts: AccountReading[] = []): Promise<Reading> {
    const { sample, found, answeredAt } = await this.sample()
    const own = this.meter.advance(sample, answeredAt)
    const pids = [...otherAccounts.flatMap((account) => Object.entries(account.pids)), ...pidsIn(sample)]
    this.gpus.noteTasks(pids)
    const cardsAnswer = this.gpus.refreshAfter(gpusAfterMs)
    if (!own) {
      await Promise.all([sleep(FIRST_INTERVAL_MS), cardsAnswer && within(FIRST_CARDS_MS, cardsAnswer)])
      return this.read(Infinity, otherAccounts)
    }

    const { size, ...metered } = withTasksOf(otherAccounts, own)
    const outside = outsideUseIn(metered, size.memoryMiB)
    if (this.census.isDue(outside, size.memoryMiB, metered.at))
      this.takeCensus(new Set(pids.flatMap(([, ofAttempt]) => ofAttempt)), outside)
    return {
      ...metered,
      ...this.gpus.latest,
      machine: { ...size, ...found.rates, cards: this.gpus.cards },
      abilities: found.abilities,
      clockOffsetSeconds: this.clock.offsetSeconds,
      disk: this.diskAt(answeredAt),
      holders: this.census.holders(outside),
    }
  }

  async readAccount(mostSeconds: number): Promise<AccountReading> {
    const { sample, answeredAt } = await this.sample()
    const measured = this.meter.advanceTasks(sample, mostSeconds)
    if (!measured && sample.tasks.size > 0)
      return sleep(FIRST_INTERVAL_MS).then(() => this.readAccount(mostSeconds))
    const pids = Object.fromEntries(pidsIn(sample))
    return { tasks: {}, tasksCpuMilli: 0, ...measured, pids, disk: this.diskAt(answeredAt) }
  }

  private async sample() {
    let found = await this.abilities()
    const askedAt = Date.now()
    const sample = parseSample(await this.channel.text('read'))
    const answeredAt = Date.now()
    this.clock.synchronise(sample, askedAt, answeredAt)
    // Whether tasks get scopes, and so outlive a logout, should not lag by minutes.
    if (found.abilities.logout?.lingers === !sample.lingers) found = await this.abilities(0)
    this.measureDisk()
    this.measureShares(sample)
    return { sample, found, answeredAt }
  }

  private diskAt(now: number): Reading['disk'] {
    return this.disk && now - this.disk.at < DISK_STALE_MS ? this.disk.space : null
  }

  private isDue(part: string, everyMs: number): boolean {
    const isDue = Math.abs(Date.now() - (this.askedAt.get(part) ?? 0)) >= everyMs
    if (isDue) this.askedAt.set(part, Date.now())
    return isDue
  }

  private async abilities(afterMs = EVERY.abilities): Promise<ReturnType<typeof parseAbilities>> {
    if (!this.isDue('abilities', afterMs) && this.found) return this.found
    const found = parseAbilities(await this.channel.text('abilities'))
    const [was, is] = [this.found, found].map((each) => each?.abilities.cgroups === 'inUse')
    if (was !== is) await this.channel.text('contain', is ? 'yes' : '')
    return (this.found = found)
  }

  private measureDisk(): void {
    if (!this.isDue('disk', EVERY.disk)) return
    void this.probes.run('disk').then((lines) => {
      const space = parseDiskLine(lines?.at(-1) ?? '')
      if (space) this.disk = { space, at: Date.now() }
    })
  }

  private measureShares(sample: Sample): void {
    const entries = this.meter.memory.due(sample)
    if (entries.length === 0) return
    void this.probes
      .run('shares', ...entries.slice(0, MOST_WALKED))
      .then((lines) => this.meter.memory.note(lines ?? [], sample))
  }

  private takeCensus(tasksPids: Set<string>, outside: Use): void {
    void this.probes.run('census').then((lines) => lines && this.census.note(lines, tasksPids, outside))
  }
}
