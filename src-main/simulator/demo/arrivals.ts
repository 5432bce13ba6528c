import type { Client } from '../../contract/api'
import type { Cancel, Clock } from '../../model/clock'
import { DAY_MS } from '../../model/retention'
import type { Habit } from './habits'

const FIRST_WITHIN_MS = 300_000
const FAILING = 0.06
/** Members give up on a queue that the visitor has starved, which keeps the lab from growing without end. */
const MOST_WAITING_TASKS = 200

/** Members who submit their jobs at random, and more of them by day. */
export class Arrivals {
  private readonly timers = new Map<Habit, Cancel>()

  constructor(
    private readonly clients: Map<string, Client>,
    private readonly clock: Clock,
    private readonly random: () => number,
  ) {}

  /** Each submits within a few minutes, and then goes on by itself. */
  begin(habits: Habit[]): void {
    for (const habit of habits) this.arriveAfter(this.random() * FIRST_WITHIN_MS, habit)
  }

  close(): void {
    for (const cancel of this.timers.values()) cancel()
  }

  private arrive(habit: Habit): void {
    const { clock, random } = this
    // The visitor may have removed its member or its queue.
    this.submit(habit).catch(() => {})
    const hour = new Date(clock.now()).getHours()
    const perDay = habit.perDay * (hour >= 8 && hour < 20 ? 1.3 : 0.7)
    this.arriveAfter((-Math.log(1 - random()) * DAY_MS) / perDay, habit)
  }

  private arriveAfter(milliseconds: number, habit: Habit): void {
    this.timers.get(habit)?.()
    this.timers.set(
      habit,
      this.clock.after(milliseconds, () => this.arrive(habit)),
    )
  }

  private async submit({ member, minutes, job }: Habit): Promise<void> {
    const client = this.clients.get(member)
    const fails = this.random() < FAILING
    const seconds = Math.round(minutes * 60 * (0.4 + 1.2 * this.random()) * (fails ? 0.3 : 1))
    const env = { SIMULATED_SECONDS: String(seconds), ...(fails && { SIMULATED_EXIT: '1' }) }
    if (client && (await client.call('lab.status', {})).waitingTasks < MOST_WAITING_TASKS)
      await client.call('jobs.submit', { ...job, env })
  }
}
