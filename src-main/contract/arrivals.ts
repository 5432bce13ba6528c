import { problemOf, type Notice, type Problem } from '../model/notices'
import type { Choices, OnboardingStep, Question } from '../model/onboarding'
import type { Client } from './api'
import type { Input } from './inputs'

/** One machine that is being added. */
export interface Arrival {
  /** Null for this computer. */
  target: string | null
  input: ArrivalInput
  ticket: string
  /** `present`: the lab had it already, as `name`. In a list that is no failure. */
  state: 'waiting' | 'busy' | 'done' | 'present' | 'failed'
  step?: OnboardingStep
  question?: Question
  name?: string
  warnings: Notice[]
  problem?: Problem
}
export type ArrivalInput = Omit<Input<'nodes.add'>, 'target' | 'ticket' | 'batch'>

const AT_ONCE = 32
/** How long a fingerprint waits for those of machines that are slower to answer. */
const GATHER_MS = 1500

/** Adds machines in parallel, for the window and the command line, and puts their questions one at a time. */
export class Arrivals {
  all: Arrival[] = []
  /** Those whose question is to be shown: one, or all that have a new host key. */
  asking: Arrival[] = []
  private gathering: ReturnType<typeof setTimeout> | undefined

  constructor(
    private readonly client: Client,
    private readonly onChange: (arrival: Arrival) => void,
  ) {
    client.onEvent((event) => {
      const arrival = 'ticket' in event && this.all.find(({ ticket }) => ticket === event.ticket)
      if (!arrival) return
      if (event.type === 'step') this.update(arrival, { step: event.step })
      else this.update(arrival, { question: event.question })
    })
  }

  get isBusy(): boolean {
    return this.all.some(({ state }) => state === 'waiting' || state === 'busy')
  }

  /** Takes the place of the earlier ones. */
  add(targets: (string | null)[], input: ArrivalInput): Promise<void> {
    this.all = targets.map((target) => ({ target, input, ticket: '', state: 'waiting', warnings: [] }))
    return this.run(this.all)
  }

  dismiss(): void {
    const [first] = this.all
    if (!first || this.isBusy) return
    this.all = []
    this.onChange(first)
  }

  async run(arrivals: Arrival[]): Promise<void> {
    const batch = arrivals.length > 1 ? crypto.randomUUID() : undefined
    for (const arrival of arrivals)
      this.update(arrival, {
        ticket: crypto.randomUUID(),
        state: 'waiting',
        step: undefined,
        problem: undefined,
      })
    const line = arrivals.values()
    const lane = async () => {
      for (const arrival of line) if (arrival.state === 'waiting') await this.addOne(arrival, batch)
    }
    await Promise.all(Array.from({ length: AT_ONCE }, lane))
  }

  /** `arrivals` are those that the person saw, so nothing that came later is accepted with them. */
  answer(arrivals: Arrival[], answer: string | null, choices: Choices = {}): void {
    const asked = arrivals.filter(({ question }) => question)
    for (const arrival of asked) arrival.question = undefined
    for (const arrival of asked) {
      this.tell(this.client.call('nodes.answer', { ticket: arrival.ticket, answer, ...choices }))
      this.update(arrival, {})
    }
  }

  stop(arrivals = this.all): void {
    for (const arrival of arrivals) {
      if (arrival.state === 'waiting')
        this.update(arrival, { state: 'failed', problem: { code: 'declined', params: {} } })
      if (arrival.state !== 'busy') continue
      this.tell(this.client.call('nodes.abandon', { ticket: arrival.ticket }))
      this.update(arrival, { question: undefined })
    }
  }

  /** The call that is adding the machine reports a controller that has gone. */
  private tell(call: Promise<unknown>): void {
    call.catch(() => {})
  }

  private async addOne(arrival: Arrival, batch: string | undefined): Promise<void> {
    const { input, target, ticket } = arrival
    this.update(arrival, { state: 'busy' })
    try {
      const added = await this.client.call('nodes.add', { ...input, target, ticket, batch })
      this.update(arrival, { ...added, state: 'done' })
    } catch (error) {
      const problem = problemOf(error)
      const name = problem.code === 'alreadyAdded' ? problem.params.name : undefined
      this.update(arrival, { state: name ? 'present' : 'failed', name, problem, question: undefined })
    }
  }

  private update(arrival: Arrival, change: Partial<Arrival>, hasWaited = false): void {
    Object.assign(arrival, change)
    this.asking = this.asking.filter(({ question }) => question)
    const first = this.all.find(({ question }) => question)
    if (first && this.asking.length === 0) {
      const isMoreToCome = this.all.some(
        ({ state, step = 'connect', question }) => state === 'busy' && step === 'connect' && !question,
      )
      if (first.question?.kind !== 'newHostKey') this.asking = [first]
      else if (hasWaited || !isMoreToCome)
        this.asking = this.all.filter(({ question }) => question?.kind === 'newHostKey')
      else this.gathering ??= setTimeout(() => this.update(first, {}, true), GATHER_MS)
    }
    if (!first || this.asking.length > 0) {
      clearTimeout(this.gathering)
      this.gathering = undefined
    }
    this.onChange(arrival)
  }
}
