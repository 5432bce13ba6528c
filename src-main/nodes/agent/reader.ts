import { setTimeout as sleep } from 'node:timers/promises'
import type { Card } from '../../model/gpu'
import { outsideUseIn, type Reading } from '../../model/reading'
import type { AttemptEnd } from '../executor'
import { parseAbilities } from '../readings/abilities'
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

  async read(gpusAfterMs: number): Promise<Reading> {
    let found = await this.abilities()
    const askedAt = Date.now()
    const sample = parseSample(await this.channel.text('read'))
    const answeredAt = Date.now()
    this.clock.synchronise(sample, askedAt, answeredAt)
    // Whether tasks get scopes, and so outlive a logout, should not lag by minutes.
    if (found.abilities.logout?.lingers === !sample.lingers) found = await this.abilities(0)
    const metered = this.meter.advance(sample, answeredAt)
    this.gpus.noteTasks(sample.tasks)
    const cardsAnswer = this.gpus.refreshAfter(gpusAfterMs)
    this.measureDisk()
    this.measureShares(sample)
    if (!metered) {
      await Promise.all([sleep(FIRST_INTERVAL_MS), cardsAnswer && within(FIRST_CARDS_MS, cardsAnswer)])
      return this.read(Infinity)
    }

    const { size, ...rest } = metered
    const outside = outsideUseIn(metered, size.memoryMiB)
    if (this.census.isDue(outside, size.memoryMiB, metered.at)) this.takeCensus(sample, outside)
    return {
      ...rest,
      ...this.gpus.latest,
      machine: { ...size, ...found.rates, cards: this.gpus.cards },
      abilities: found.abilities,
      clockOffsetSeconds: this.clock.offsetSeconds,
      disk: this.disk && metered.at - this.disk.at < DISK_STALE_MS ? this.disk.space : null,
      holders: this.census.holders(outside),
    }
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

  private takeCensus({ tasks }: Sample, outside: Use): void {
    const tasksPids = new Set([...tasks.values()].flatMap(({ residentKiB }) => [...residentKiB.keys()]))
    void this.probes.run('census').then((lines) => lines && this.census.note(lines, tasksPids, outside))
  }
}
