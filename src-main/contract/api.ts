import type { Alert } from '../model/alerts'
import { problemOf, Refusal, type Notice, type Problem } from '../model/notices'
import type { OnboardingStep, Question } from '../model/onboarding'
import type { QueuePlan } from '../model/queues/config'
import type { Settings } from '../model/settings'
import type { ComputerResults } from './computer'
import type { DataResults } from './data'
import type { EnrolmentResults } from './enrolment'
import type { FileResults } from './files'
import type { FormatResults } from './formats'
import type { AlertResults } from './alerts'
import type { Input, Method } from './inputs'
import type { JobResults } from './jobs'
import type { LogResults } from './logs'
import type { MemberResults } from './members'
import type { NodeResults } from './nodes'
import type { ReplayResults } from './replay'
import type { UseResults } from './use'
import type * as views from './views'

interface Results
  extends
    UseResults,
    ReplayResults,
    JobResults,
    LogResults,
    FileResults,
    FormatResults,
    AlertResults,
    NodeResults,
    MemberResults,
    EnrolmentResults,
    ComputerResults,
    DataResults {
  'lab.status': views.LabStatus
  'settings.get': Settings
  'queues.list': views.QueueView[]
  'queues.plan': views.PlanView
  'queues.history': views.Revision[]
  'queues.apply': { revision: number }
  'queues.readHadoop': { plan: QueuePlan; queues: views.QueueShares[]; notices: Notice[] }
  'queues.writeHadoop': { xml: string; notices: Notice[] }
  'audit.list': views.AuditEntry[]
  'jobs.log': views.LogChunk
}

/** Methods that only change something answer with nothing. */
export type Result<M extends Method> = M extends keyof Results ? Results[M] : undefined

/** `nodes` changes with every reading, and `offers` only when a node comes, goes or is edited. `use` comes every 5 s. */
export const TOPICS = [
  ...(['jobs', 'nodes', 'offers', 'queues', 'members', 'settings'] as const),
  ...(['audit', 'use', 'templates', 'backups', 'computer'] as const),
]
export type Topic = (typeof TOPICS)[number]

export type LabEvent =
  | { type: 'changed'; topics: Topic[] }
  | { type: 'alert'; alert: Alert }
  | { type: 'step'; ticket: string; step: OnboardingStep }
  | { type: 'question'; ticket: string; question: Question }

/** Refusals travel as values, because neither IPC nor JSON keeps an error's fields. */
export type Outcome = { result: unknown } | { problem: Problem }

export interface Client {
  call<M extends Method>(method: M, input: Input<M>): Promise<Result<M>>
  onEvent(listener: (event: LabEvent) => void): () => void
}

export interface Transport {
  request(method: string, input: unknown): Promise<Outcome>
  onEvent: Client['onEvent']
}

export async function outcomeOf(work: () => Promise<unknown>): Promise<Outcome> {
  try {
    return { result: await work() }
  } catch (error) {
    if (!(error instanceof Refusal)) console.error(error)
    return { problem: problemOf(error) }
  }
}

export function resultOf(outcome: Outcome): unknown {
  if ('problem' in outcome) throw Refusal.of(outcome.problem)
  return outcome.result
}

export function clientOver(transport: Transport): Client {
  return {
    async call<M extends Method>(method: M, input: Input<M>) {
      return resultOf(await transport.request(method, input)) as Result<M>
    },
    onEvent: (listener) => transport.onEvent(listener),
  }
}
